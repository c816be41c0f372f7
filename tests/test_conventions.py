"""Where other tools set the rule: clang-tidy's NOLINT, SARIF as GitHub reads it, and the URIs of editors."""

import json

import program
from scratch import RACY, InFolder

WRITE = "s[threadIdx.x] = threadIdx.x"


class NolintInMacros(InFolder):
    def test_every_line_that_the_access_comes_through_counts(self):
        for macros, use, status in (
            (f"#define PUT {WRITE} // NOLINT", "PUT", 0),
            (f"// NOLINTNEXTLINE(smem-*)\n#define PUT {WRITE}", "PUT", 0),
            ("#define PUT(a, i) a[i] = i // NOLINT", "PUT(s, threadIdx.x)", 0),
            (f"#define INNER {WRITE} // NOLINT\n#define PUT INNER", "PUT", 0),
            (f"#define INNER {WRITE}\n#define PUT INNER // NOLINT", "PUT", 0),
            (f"// NOLINTBEGIN\n#define PUT \\\n {WRITE}\n// NOLINTEND", "PUT", 0),
            ("#define DO(x) x", f"DO( // NOLINT\n{WRITE})", 0),
            (f"#define PUT {WRITE} // NOLINT(other)", "PUT", 1),
            ("#define T threadIdx.x // NOLINT\n#define PUT s[T] = T", "PUT", 1),
            ("#define IN out[0] // NOLINT\n#define PUT s[threadIdx.x] = IN", "PUT", 1),
        ):
            with self.subTest(macros=macros):
                self.write("macros.h", macros + "\n")
                self.write("a.cu", '#include "macros.h"\n' + RACY.replace(WRITE, use))
                self.assertEqual(self.rules("--fixes=none", "a.cu", status=status), ["smem-missing-barrier"] * status)


class Sarif(InFolder):
    def results(self, *changes):
        """Of findings that differ from a real one in these fields."""
        report = self.report("racy.cu", status=1)
        report["findings"] = [report["findings"][0] | change for change in changes]
        text = self.lint("--merge", "--format=sarif", self.write("r.json", json.dumps(report)), status=1).stdout
        return json.loads(text)["runs"][0]["results"]

    def test_only_braces_and_what_looks_like_a_link_are_escaped(self):
        results = self.results({"line": 1, "message": r"s[0] {1} a\b"}, {"line": 2, "message": "f[2](0)"})
        self.assertEqual([each["message"]["text"] for each in results], [r"s[0] {{1}} a\b", r"f\[2\](0)"])

    def test_line_hashes_are_those_of_githubs_action(self):
        # The texts and hashes are from the tests of github/codeql-action.
        for text, hashes in (
            (" a\nb\n  \t\tc\n d", {1: "271789c17abda88f:1", 2: "54703d4cd895b18:1", 4: "a23a3dc5e078b07b:1"}),
            (
                " hello; \t\nworld!!!\r\n\n\r  \t\tGreetings\r End\r\n",
                {1: "e9496ae3ebfced30:1", 4: "e20e36e16fcb0cc8:1", 7: "c129715d7a2bc9a3:1"},
            ),
            ("Lorem ipsum dolor sit amet.\n" * 10, {6: "a7f2ff13bc495cf2:6", 7: "a7f2ff1481e87703:1"}),
        ):
            (self.folder / "text.cu").write_bytes(text.encode())
            results = self.results(*({"file": "text.cu", "line": line} for line in hashes))
            found = [each["partialFingerprints"]["primaryLocationLineHash"] for each in results]
            self.assertEqual(found, list(hashes.values()))


class Uris(InFolder):
    def test_every_form_of_a_file_uri(self):
        client = program.language_server("--fixes=none")
        self.addCleanup(client.close)
        for number, start in enumerate(("file:", "FILE://", "file://localhost")):
            uri = f"{start}{self.folder}/a%20{number}.cu"
            client.notify("textDocument/didOpen", textDocument={"uri": uri, "version": 1, "text": RACY})
            place = {"textDocument": {"uri": uri}, "position": {"line": 4, "character": 22}}
            self.assertIn("missing block barrier", json.dumps(client.request("textDocument/hover", **place)), uri)
