"""Renaming, reformatting and wrapping code in a helper change no finding, on a seeded choice of the cases."""

import os
import random
import re

import program
from scratch import InFolder

SEED = int(os.environ.get("SMEMLINT_TEST_SEED", "1"))
CASES = 16
DECLARED = re.compile(r"\b(?:int|float|unsigned|double|bool|void)\b[ *&]+(?:__restrict__ )?([A-Za-z]\w*)")
RESERVED = {"int", "char", "short", "long", "const", "x", "y", "z", "w", "main"}
KERNEL = re.compile(r"^__global__ void (\w+)\(([^()]*)\) \{\n(.*?)^\}", re.DOTALL | re.MULTILINE)
# What must stay on one line, or as it is.
WHOLE = re.compile(r'(^#.*\n|"(?:[^"\\]|\\.)*")', re.MULTILINE)


def outside_directives(text, change):
    return "".join(part if index % 2 else change(part) for index, part in enumerate(WHOLE.split(text)))


def rename(text, dice):
    members = set(re.findall(r"(?:\.|::|->)(\w+)", text)) | set(re.findall(r"\w+", "".join(WHOLE.findall(text))))
    names = {name: f"v{dice.getrandbits(40):x}" for name in sorted(set(DECLARED.findall(text)) - RESERVED - members)}
    return re.sub(r"\b[A-Za-z]\w*", lambda word: names.get(word[0], word[0]), text)


def reformat(text, dice):
    def space(found):
        return found[0] + dice.choice(["", " ", "\n", "\t", "\n\n  ", " /* ; */ "])

    return outside_directives(text, lambda part: re.sub(r"[,;(\[{ ]", space, part))


def wrap(text, dice):
    def split(kernel):
        name, parameters, body = kernel.groups()
        arguments = ", ".join(re.findall(r"(\w+)\s*(?:,|$)", parameters))
        kind = dice.choice(["", "static ", "__forceinline__ ", "__noinline__ "])
        helper = f"{kind}__device__ void {name}_body({parameters}) {{\n{body}}}\n"
        return f"{helper}__global__ void {name}({parameters}) {{ {name}_body({arguments}); }}"

    return KERNEL.sub(split, text)


def sources():
    for path in sorted((program.ROOT / "tests/cases").glob("sync/*.cu")) + sorted(
        program.ROOT.glob("cuda_samples/*.cu")
    ):
        text = re.sub(r"//.*", "", path.read_text())
        if KERNEL.search(text) and not re.search(r"template|#include <(cub|cuda/|coop)", text):
            yield path, text


class Rewrites(InFolder):
    def verdict(self, path, text):
        options = [*program.BUNDLED, "--arch=sm_90", "--fixes=none", "--notes", "--no-cache"]
        report = program.report_of(*options, self.write("a.cu", text), "--", f"-I{path.parent}", cwd=self.folder)
        findings = sorted((each["rule"], each["severity"], each.get("ways", 0)) for each in report["findings"])
        return findings, sorted((each["status"], each["wavefronts"]) for each in report["kernels"])

    def test_findings_stay(self):
        dice = random.Random(SEED)
        faulty = 0
        for path, text in dice.sample(list(sources()), CASES):
            expected = self.verdict(path, text)
            faulty += bool(expected[0])
            for rewrite in (rename, reformat, wrap):
                with self.subTest(case=path.name, rewrite=rewrite.__name__):
                    changed = rewrite(text, dice)
                    self.assertNotEqual(changed, text)
                    self.assertEqual(self.verdict(path, changed), expected, changed)
        self.assertGreater(faulty, CASES // 4)
