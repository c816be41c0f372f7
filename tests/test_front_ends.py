"""The CI formats, the clang-tidy plugin and the installed package, and that all front ends agree."""

import json
import os
import re
from urllib.parse import unquote

import program
from scratch import CLEAN, COLUMNS, RACY, InFolder

BUILD = program.PROGRAM.parents[1]
PLUGIN = BUILD / "lib/libsmemlint-tidy.so"
SARIF_SCHEMA = program.TEST_TOOLS / "package/lib/schemas/sarif-2.1.0-rtm.5.json"
ODD_NAME = "src/a b,%é.cu"


class WithTidy(InFolder):
    def tidy(self, *arguments, checks="-*,smem-*", plugin=PLUGIN, wrapper=(), status=0):
        # Stock clang-tidy has no sanitizer runtime, and frees little.
        runtime = {"LD_PRELOAD": program.SANITIZER, "LSAN_OPTIONS": "detect_leaks=0"} if program.SANITIZER else {}
        command = [*wrapper, "clang-tidy-22", "-load", plugin, f"-checks={checks}", "-p", "clang", *arguments]
        return self.call(*command, status=status, env=os.environ | runtime).stdout

    def translate(self, *arguments):
        self.lint("--write-database", "clang", *arguments, status=0)


class Agreement(WithTidy):
    def test_one_corpus_through_every_front_end(self):
        for page in program.ROOT.glob("rules/smem-*/README.md"):
            faulty = re.search(r"```cuda\n(.*?)```", page.read_text(), re.DOTALL)[1]
            self.write(f"{page.parent.name}.cu", faulty)
        self.write("silenced.cu", RACY.replace("x;", "x; // NOLINT(smem-missing-barrier)"))
        names = sorted(path.name for path in self.folder.glob("*.cu"))
        findings = self.report(".", status=1)["findings"]
        wanted = sorted((each["file"], each["line"], each["rule"]) for each in findings)
        self.assertGreaterEqual(len({rule for _, _, rule in wanted}), 8)

        def written(form):
            return self.lint(f"--format={form}", ".", status=1).stdout

        def diagnostics(text):
            found = re.findall(r"([^/\n]+):(\d+):\d+: (?:warning|error): .*\[(smem-[a-z-]+)\]", text)
            return [(file, int(line), rule) for file, line, rule in found]

        self.translate(".")
        client = program.language_server()
        self.addCleanup(client.close)
        places = [
            (each["locations"][0]["physicalLocation"], each)
            for each in json.loads(written("sarif"))["runs"][0]["results"]
        ]
        seen = {
            "text": diagnostics(written("text")),
            "tidy": diagnostics(self.tidy(*names)),
            "sarif": [
                (at["artifactLocation"]["uri"], at["region"]["startLine"], each["ruleId"]) for at, each in places
            ],
            "gitlab": [
                (each["location"]["path"], each["location"]["lines"]["begin"], each["check_name"])
                for each in json.loads(written("gitlab"))
            ],
            "github": [
                (f, int(n), r) for f, n, r in re.findall(r"file=(.*?),line=(\d+).*?title=(.*?)::", written("github"))
            ],
            "lsp": [
                (name, each["range"]["start"]["line"] + 1, each["code"])
                for name in names
                for each in client.show(self.folder / name, self.read(name))
            ],
        }
        for front_end, found in seen.items():
            self.assertEqual(sorted(found), wanted, front_end)


class Formats(InFolder):
    def setUp(self):
        super().setUp()
        self.write("Makefile", "")
        self.write(ODD_NAME, COLUMNS.replace("  out[", "  /* é😀 */ out["))

    def validate(self, schema, text):
        self.call("/usr/bin/jsonschema", "-i", self.write("instance.json", text), schema)

    def test_json_meets_its_schema_and_the_schema_names_every_field(self):
        self.write("odd.cu", '#include "gone.h"\ntemplate <int N> __global__ void k() {}\n__global__ void j() { x; }\n')
        text = self.lint("--format=json", "--prove", "--notes", "--shard=1/1", ".", status=2).stdout
        schema = (program.ROOT / "docs/report.schema.json").read_text()
        closed = re.sub(r'("type": "object",\s*)"required"', r'\1"additionalProperties": false, "required"', schema)
        self.validate(self.write("closed.json", closed), text)

    def test_sarif_meets_its_schema(self):
        if not SARIF_SCHEMA.exists():
            self.skipTest("tools/test has not fetched the schema")
        self.write("broken.cu", "not C++\n")
        self.validate(SARIF_SCHEMA, self.lint("--format=sarif", ".", status=2).stdout)

    def test_sarif_has_what_github_needs(self):
        finished = program.run(*program.BUNDLED, "--format=sarif", ".", cwd=self.folder / "src")
        (run,) = json.loads(finished.stdout)["runs"]
        (result,) = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertTrue(all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help")))
        self.assertEqual(rule["id"], result["ruleId"])
        at = result["locations"][0]["physicalLocation"]
        self.assertEqual(at["artifactLocation"]["uri"], "src/a%20b%2C%25%C3%A9.cu")
        self.assertEqual(at["region"], {"startLine": 6, "startColumn": 31, "endLine": 6, "endColumn": 41})
        self.assertTrue(result["partialFingerprints"]["primaryLocationLineHash"])
        self.assertIn("'tile[0][0]'", result["relatedLocations"][0]["message"]["text"])
        self.assertEqual(len(result["fixes"][0]["artifactChanges"][0]["replacements"]), 2)

    def test_gitlab_fingerprints_are_unique(self):
        self.write(
            "racy.cu",
            RACY.replace("x];\n}", "x];\n  __syncthreads();\n" + RACY[RACY.index("  s[") : RACY.index("}") + 1]),
        )
        issues = json.loads(self.lint("--format=gitlab", "./racy.cu", status=1).stdout)
        self.assertEqual([issue["location"]["path"] for issue in issues], ["racy.cu"] * 2)
        self.assertEqual(len({issue["fingerprint"] for issue in issues}), 2)

    def test_path_cannot_start_a_github_command(self):
        name = self.write("a,b\n::error::x.cu", RACY)
        first, summary = self.lint("--format=github", name, status=1).stdout.splitlines()
        self.assertEqual(unquote(re.match(r"::error file=([^,:]+),line=5,", first)[1]), name)
        self.assertTrue(summary.startswith("::notice"))

    def test_failed_file_shows_in_every_format(self):
        for form in ("sarif", "gitlab", "github", "html"):
            text = self.lint(f"--format={form}", self.write("broken.cu", "not C++\n"), status=2).stdout
            self.assertIn("no kernel could be recovered", text, form)


class Tidy(WithTidy):
    def test_flags_of_an_nvcc_database_reach_the_analysis(self):
        self.write("in/size.h", "#define STRIDE (__CUDA_ARCH__ == 900 ? WIDE : 1)\n")
        self.write("sys/extra.h", "#define EXTRA 0\n")
        kernel = self.read("strided.cu").replace("* stride]", "* (STRIDE + EXTRA)]")
        self.write("a.cu", "#include <size.h>\n#include <extra.h>\n" + kernel)
        command = "nvcc -Iin -isystem=sys -DWIDE=8 --generate-code=arch=compute_90,code=sm_90 -x cu -c a.cu"
        self.write(
            "compile_commands.json", json.dumps([{"directory": str(self.folder), "file": "a.cu", "command": command}])
        )
        self.translate("a.cu")
        self.assertIn("warning: 8-way bank conflict", self.tidy("a.cu"))
        self.assertIn("build's own database", self.lint("--write-database", ".", "a.cu", status=2).stderr)

    def test_notes_and_fixes(self):
        (self.folder / "a.cu").write_bytes(("\ufeff" + COLUMNS + RACY.replace("launch", "go")).encode())
        self.translate("a.cu")
        self.assertIn("note: launched here with a 32x32 block", self.tidy("--fix", "a.cu"))
        self.lint("a.cu", status=0)

    def test_check_options(self):
        self.translate(".")
        options = "--config={CheckOptions: {smemlint.Arguments: 'stride=4', smemlint.Block: %s}}"
        self.assertIn("4-way", self.tidy(options % 32, "strided.cu"))
        self.assertIn("Block is 'wide'", self.tidy(options % "wide", "strided.cu", checks="-*,smem-race"))

    def test_file_is_analysed_once_for_all_checks(self):
        self.translate(".")
        self.tidy("racy.cu", wrapper=["strace", "-f", "-o", "calls", "-e", "trace=prlimit64"])
        self.assertEqual(self.read("calls").count("RLIMIT_CORE, {"), 1)


class Package(WithTidy):
    def setUp(self):
        super().setUp()
        self.call("dpkg-shlibdeps", "--version")
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "out")
        (self.package,) = (self.folder / "out").glob("*.deb")
        self.call("dpkg-deb", "--extract", self.package, "root")
        self.prefix = self.folder / "root/usr"

    def test_unpacked_package_works_on_its_own(self):
        depends = self.call("dpkg-deb", "--field", self.package, "Depends").stdout
        for name in ("libclang-cpp22", "libllvm22", "libz3-4", "libclang-common-22-dev"):
            self.assertIn(name, depends)
        installed = self.prefix / "bin/smemlint"
        self.assertNotIn(str(BUILD), self.call("ldd", installed).stdout)
        flags = self.call(installed, *program.BUNDLED, "--print-flags").stdout
        self.assertIn(f"{self.prefix.resolve()}/lib/smemlint/headers/standalone", flags)
        self.call(installed, *program.BUNDLED, "--write-database", "clang", "racy.cu")
        self.assertIn("missing block barrier", self.tidy("racy.cu", plugin=self.prefix / "lib/smemlint" / PLUGIN.name))
        self.assertIn(".TP\n\\fB\\-\\-fix\\fR\nApply", (self.prefix / "share/man/man1/smemlint.1").read_text())

        completion = self.prefix / "share/bash-completion/completions/smemlint"
        for words, wanted in (("--form", "--format"), ("--format sa", "sarif"), ("--explain smem-ra", "smem-race")):
            script = f"source {completion}; COMP_WORDS=(smemlint {words}); COMP_CWORD={len(words.split())}; "
            self.assertEqual(
                self.call("bash", "-c", script + f"_smemlint {installed}; echo $COMPREPLY").stdout.strip(), wanted
            )

        self.write("p/a.cu", RACY)
        project = "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nfind_package(smemlint REQUIRED)\n"
        self.write("p/main.cpp", "int main() {}\n")
        self.write(
            "p/CMakeLists.txt",
            project + "add_executable(p main.cpp)\nsmemlint_add_target(lint OPTIONS --toolkit=none)\n",
        )
        self.call(
            "cmake",
            "-GNinja",
            "-Sp",
            "-Bb",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            env=os.environ | {"CXX": "clang++-22"},
        )
        self.assertIn("missing block barrier", self.call("cmake", "--build", "b", "-t", "lint", status=1).stdout)
        self.write("p/a.cu", CLEAN)
        self.call("cmake", "--build", "b", "-t", "lint")
