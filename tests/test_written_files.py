"""How fixes reach the disk: through links, under a kill, and as a diff."""

import os

import program
from scratch import FILES, RACY, InFolder

BARRIER = "__syncthreads();"


class Replacing(InFolder):
    def test_hard_links_stay_one_file(self):
        os.link(self.folder / "racy.cu", self.folder / "twin.cu")
        self.lint("--fix", "racy.cu", status=0)
        self.assertTrue((self.folder / "twin.cu").samefile(self.folder / "racy.cu"))
        self.assertIn(BARRIER, self.read("twin.cu"))

    def test_linked_report_is_cut_to_its_new_length(self):
        os.link(self.folder / self.write("report.txt", "old\n" * 999), self.folder / "twin.txt")
        self.lint("-o", "report.txt", "clean.cu", status=0)
        self.assertEqual(self.read("twin.txt"), self.lint("clean.cu", status=0).stdout)

    def kill_at(self, calls):
        injection = ["-o", os.devnull, "-e", f"inject={calls}:signal=KILL"]
        self.call("strace", *injection, program.PROGRAM, *program.BUNDLED, "--no-cache", "--fix", "racy.cu", status=-9)
        self.assertEqual(self.read("racy.cu"), RACY)

    def test_kill_while_writing_leaves_nothing(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no files without a name")
        self.kill_at("fchmod")
        self.assertEqual({path.name for path in self.folder.iterdir()}, FILES.keys())

    def test_next_run_clears_away_what_a_kill_in_the_last_step_left(self):
        self.kill_at("/^rename")
        self.lint("--fix", "racy.cu", status=0)
        self.assertEqual({path.name for path in self.folder.iterdir()}, FILES.keys())


class Diffs(InFolder):
    def setUp(self):
        super().setUp()
        self.write("src/a.cu", RACY)
        self.write("build/keep", "")
        (self.folder / "src/link.cu").symlink_to("a.cu")
        self.commit()

    def test_patch_and_git_take_it_from_any_folder(self):
        for start, name, target in (
            ("src", "a.cu", "."),
            ("src", "link.cu", "."),
            ("src", self.folder / "src/a.cu", "."),
            (".", "build/../src/a.cu", "."),
            ("build", "../src/a.cu", ".."),
        ):
            diff = program.run(*program.BUNDLED, "--diff", name, cwd=self.folder / start).stdout
            self.assertEqual(diff.startswith("Apply with: patch -p1 -d ..\n"), target == "..")
            for command in (["patch", "-p1", "-d", target], ["git", "-C", target, "apply"]):
                with self.subTest(name=name, command=command):
                    self.call(*command, input=diff, cwd=self.folder / start)
                    self.assertIn(BARRIER, self.read("src/a.cu"))
                    self.write("src/a.cu", RACY)
