"""The pictures in the terminal, the rules' pages, and the HTML report in a real browser."""

import html
import json
import re

import program
from scratch import COLUMNS, RACY, InFolder

LOOP = RACY.replace("  s[", "  for (int i = 0; i < 3; ++i) {\n  s[").replace("  \n", "  __syncthreads();\n")
LOOP = LOOP.replace("x];\n}", "x];\n  }\n}")


class Terminal(InFolder):
    def test_bank_map_before_and_after(self):
        text = self.lint("--show", "a.cu:6", self.write("a.cu", COLUMNS), status=1).stdout
        self.assertRegex(text, r"take 32 turns\n.*\n.*turn 1   0(  \.){31}\n.*turn 2   1(  \.){31}\n")
        self.assertRegex(text, r"After the fix.* take 1 turn\n.*\n.*turn 1   0  1  2  3 .* 31\n")
        self.assertNotIn("\x1b", text)
        self.assertNotIn("turn", self.lint("a.cu", status=1).stdout)

    def test_line_without_a_finding(self):
        text = self.lint("--show", "3", "clean.cu", status=0).stdout
        self.assertIn("this store of 4 bytes takes 2 wavefronts a block, and the ideal is 2", text)
        self.assertIn("take 1 turn", text)

    def test_line_without_an_access(self):
        self.assertIn("line 1 has no finding", self.lint("--show", "1", "clean.cu", status=2).stderr)

    def test_timelines_put_both_accesses_between_two_barriers(self):
        text = self.lint("--show=all", self.write("a.cu", LOOP), status=1).stdout
        self.assertRegex(
            text,
            r"= line 5: block barrier \(iteration 0\) =+\n.*> line 6: reads 's\[\d+\]' \(iteration 0\) +:\n"
            r".* : +> line 4: writes 's\[\d+\]' \(iteration 1\)\n.*= line 5: block barrier \(iteration 1\) =",
        )

    def test_explain(self):
        page = (program.ROOT / "rules/smem-race/README.md").read_text()
        self.assertEqual(self.lint("--explain", "smem-race", status=0).stdout, page)
        self.assertIn("did you mean 'smem-race'", self.lint("--explain", "smem-rase", status=2).stderr)

    def test_list_checks(self):
        listed = [line.split()[0] for line in self.lint("--list-checks", status=0).stdout.splitlines()]
        self.assertEqual(listed, sorted(folder.name for folder in program.ROOT.glob("rules/smem-*")))
        self.assertRegex(
            self.lint("--list-checks", "--checks=-*,smem-race", status=0).stdout, r"^smem-race +Finds.*\n$"
        )


class Browser(InFolder):
    def page(self, anchor=""):
        """The document once its script has run, without that script and its data."""
        options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--dump-dom"]
        address = (self.folder / "r.html").as_uri() + anchor
        return self.call("chromium", *options, f"--user-data-dir={self.folder}/profile", address).stdout.split(
            "<script"
        )[0]

    def test_findings_kernels_and_what_was_left_out(self):
        self.write("a.cu", COLUMNS + "template <int N> __global__ void unused() { __shared__ int s[N]; }\n")
        self.lint("--format=html", "-o", "r.html", "a.cu", self.write("b.cu", LOOP), "strided.cu", status=1)
        self.assertIn('class="joint">line 5: block barrier', self.page("#findings/0"))
        conflict = self.page("#findings/1")
        for part in ("As it is: warp 0 takes 32 turns", "After the fix", ">1024 / 32<", "tile[x][y ^ (x &amp; 31)]"):
            self.assertIn(part, conflict)
        legend = conflict.split('class="legend')[1]
        for part in ("column is a bank", "one wavefront", 'class="key crowded"', 'class="key alone"'):
            self.assertIn(part, legend)
        ranked = re.findall(r'href="#kernels/\d+"[^>]*><div>(\w+)', self.page("#kernels"))
        self.assertEqual(ranked, ["transpose", "demo", "reverse"])
        self.assertIn("nothing uses 'unused'", self.page("#left"))

    def test_users_text_stays_text(self):
        markup = "</script><img src=x onerror=document.title=1><!--"
        self.lint(
            "--format=html", "-o", "r.html", self.write("<b>.cu", RACY.replace("64];", f"64]; // {markup}")), status=1
        )
        page = self.page()
        self.assertIn(html.escape(markup), page)
        self.assertIn("&lt;b&gt;.cu:5", page)
        self.assertNotRegex(page, "<img|<b>")

    def test_many_findings_are_drawn_a_page_at_a_time(self):
        report = self.report(self.write("a.cu", COLUMNS), status=1)
        report["findings"] = [report["findings"][0] | {"column": column} for column in range(1, 5001)]
        self.lint("--merge", "--format=html", "-o", "r.html", self.write("all.json", json.dumps(report)), status=1)
        page = self.page("#findings/4999")
        self.assertIn("Show more of 5000", page)
        self.assertIn("After the fix", page)
        self.assertEqual(page.count('class="item"'), 200)
