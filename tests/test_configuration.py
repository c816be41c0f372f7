"""NOLINT comments, `.smemlint` files, baselines and --since."""

import shutil

from scratch import CLEAN, COLUMNS, RACY, STRIDED, InFolder

WRITE = "  s[threadIdx.x] = threadIdx.x;"
READ = "  out[threadIdx.x] = s[63 - threadIdx.x];"


class Comments(InFolder):
    def test_either_side_of_a_race(self):
        for line in (WRITE, READ):
            for text, status in (
                (f"{line} // NOLINT", 0),
                (f"{line} // NOLINT(other, smem-missing-barrier)", 0),
                (f"// NOLINTNEXTLINE(smem-*)\n{line}", 0),
                (f"// NOLINTBEGIN(smem-*)\n{line}\n// NOLINTEND(smem-*)", 0),
                (f"{line} // NOLINT(smem-race)", 1),
                (f"// NOLINT\n{line}", 1),
                (f"// NOLINTBEGIN\n{line}", 1),
                (f"// NOLINTBEGIN\n// NOLINTEND\n{line}", 1),
            ):
                with self.subTest(text=text):
                    self.lint(self.write("a.cu", RACY.replace(line, text)), status=status)

    def test_other_pairs_stay(self):
        text = RACY.replace(WRITE, f"{WRITE} // NOLINT\n  s[threadIdx.x] += 1;")
        self.assertEqual(self.rules(self.write("a.cu", text), status=1), ["smem-missing-barrier"])


class Files(InFolder):
    def test_nearest_file_counts_and_options_win(self):
        self.write(".smemlint", "version: 1\nchecks: [-smem-missing-barrier]\n")
        self.lint(self.write("deep/er/a.cu", RACY), status=0)
        self.lint("--checks=smem-missing-barrier", "racy.cu", status=1)
        self.lint("--config=none", "racy.cu", status=1)
        self.write("deep/.smemlint", "# nothing\n")
        self.lint("deep/er/a.cu", status=1)

    def test_severities(self):
        self.write(".smemlint", "severities:\n  smem-bank-conflict: error\n  smem-missing-barrier: note\n")
        self.lint("--fail-on=error", "strided.cu", status=1)
        self.assertIn("1 note hidden", self.lint("racy.cu", status=0).stdout)

    def test_architecture_and_flags(self):
        self.write("p/.smemlint", "architecture: sm_90\nflags: [-include, sync.h, -I.., -DWAIT=SYNC]\n")
        self.write("sync.h", "#define SYNC __syncthreads()\n")
        self.write("p/a.cu", CLEAN.replace("__syncthreads()", "WAIT"))
        self.assertEqual(self.report("p/a.cu", status=0)["architecture"], "sm_90")

    def test_excluded_sources_and_headers(self):
        self.write(".smemlint", "exclude: [vendor, 'r*.cu', strided.cu]\n")
        self.write("vendor/k.cuh", RACY)
        self.write("a.cu", '#include "vendor/k.cuh"\n')
        self.assertEqual([file["path"] for file in self.report(".", status=0)["files"]], ["a.cu", "clean.cu"])
        self.assertIn("excludes 1 file", self.lint("racy.cu", status=0).stdout)

    def test_launches_by_kernel(self):
        self.write("a.cu", STRIDED.split("void launch")[0] + "template __global__ void demo::spread(int*, int);\n")
        self.write(".smemlint", "kernels:\n  spr*: {block: [16, 2], shared-bytes: 4096, args: {stride: 8}}\n")
        entry = self.report("--checks=-*,smem-bank-conflict", "a.cu", status=1)["kernels"][0]
        self.assert_has(entry, block=[16, 2, 1], block_from="annotation", wavefronts=4)

    def test_faults_are_named(self):
        for text, message in (
            ("chekcs: a\n", ":1: 'chekcs' is unknown here; did you mean 'checks'?"),
            ("\nchecks: smem-rase\n", ":2: 'smem-rase' matches no rule; did you mean 'smem-race'?"),
            ("severities: {smem-rase: note}\n", "did you mean 'smem-race'?"),
            ("severities: {smem-race: fatal}\n", "note, warning or error"),
            ("kernels: {k: {blok: 1}}\n", "did you mean 'block'?"),
            ("kernels: {k: {block: 2048}}\n", "1 to 1024 threads"),
            ("version: 2\n", "reads only 1"),
            ("flags: -DA -DB\n", "flags are a list"),
            ("exclude: [a\n", ".smemlint:"),
            ("just text\n", "keys with values"),
        ):
            with self.subTest(text=text):
                self.write(".smemlint", text)
                self.assertIn(message, self.lint("clean.cu", status=2).stderr)


class Baselines(InFolder):
    def setUp(self):
        super().setUp()
        self.lint("--write-baseline", "known.json", ".", status=0)

    def test_only_new_findings_fail(self):
        self.assertIn("2 known findings hidden", self.lint("--baseline", "known.json", ".", status=0).stdout)
        self.write("racy.cu", RACY.replace("reverse", "copied").replace("launch", "go") + RACY)
        (finding,) = self.report("--baseline", "known.json", ".", status=1)["findings"]
        self.assertEqual(finding["kernel"], "copied")

    def test_moved_lines_and_another_folder(self):
        self.write("racy.cu", "\n\n" + RACY.replace("  out[threadIdx.x] = s", "\tout[threadIdx.x]=s"))
        moved = self.folder / "elsewhere"
        moved.mkdir()
        for name in ("racy.cu", "strided.cu"):
            shutil.move(self.folder / name, moved)
        self.lint("--baseline", "known.json", moved, status=0)

    def test_conflict_that_got_worse(self):
        self.write("strided.cu", STRIDED.replace("out, 2)", "out, 4)"))
        self.assertEqual(self.rules("--baseline", "known.json", ".", status=1), ["smem-bank-conflict"])

    def test_first_version_stays_readable(self):
        self.write("a.cu", COLUMNS)
        entry = '{"fingerprint": "c9949ff367cc58de:1", "severity": "warning", "ways": 32, "waste": 992}'
        self.lint("--baseline", self.write("v1.json", f'{{"baseline": 1, "findings": [{entry}]}}'), "a.cu", status=0)

    def test_faults_are_named(self):
        for text, message in (("{", "parse error"), ("{}", "did not write it"), ('{"baseline": 9}', "version is 9")):
            self.assertIn(message, self.lint("--baseline", self.write("b.json", text), "racy.cu", status=2).stderr)
        self.assertIn("cannot read 'no.json'", self.lint("--baseline", "no.json", "racy.cu", status=2).stderr)


class Revisions(InFolder):
    def setUp(self):
        super().setUp()
        self.commit()

    def test_removed_barrier_and_new_file(self):
        self.lint("--since=HEAD", ".", status=0)
        self.write("clean.cu", RACY)
        self.write("racy.cu", "\n" + RACY)
        self.write("new.cu", COLUMNS)
        files = [finding["file"] for finding in self.report("--since=HEAD", ".", status=1)["findings"]]
        self.assertEqual(files, ["clean.cu", "new.cu"])

    def test_filters_of_the_repository_do_not_run(self):
        self.write(".gitattributes", "*.cu filter=mark diff=mark\n")
        for key in ("filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "core.fsmonitor"):
            self.call("git", "config", key, "touch ran; cat")
        self.write("clean.cu", RACY)
        self.lint("--since=HEAD", ".", status=1)
        self.assertFalse((self.folder / "ran").exists())

    def test_unknown_revision(self):
        self.assertIn("nowhere", self.lint("--since=nowhere", ".", status=2).stderr)
