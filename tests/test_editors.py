"""The language server, through a small client and through Neovim."""

import json
import os
import re

import program
from scratch import CLEAN, COLUMNS, RACY, InFolder

# Four bytes of UTF-8 are two units of UTF-16.
WIDE = COLUMNS.replace("  out[", "  /* é😀 */ out[")
WHOLE = {"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}}


class Server(InFolder):
    def setUp(self):
        super().setUp()
        self.client = program.language_server()
        self.addCleanup(self.client.close)
        self.path = self.folder / "clean.cu"
        self.document = {"uri": self.path.as_uri()}

    def test_unsaved_text_with_related_locations(self):
        (found,) = self.client.show(self.path, RACY)
        self.assert_has(found, code="smem-missing-barrier", severity=1)
        self.assertEqual(found["relatedInformation"][0]["location"]["range"]["start"], {"line": 2, "character": 2})
        self.assertEqual(self.client.show(self.path, CLEAN, 2), [])

    def test_caller_in_another_file_is_read_as_it_is_being_edited(self):
        caller = "void run(int);\nint main() { run(64); }\n"
        self.write("main.cpp", caller)
        text = CLEAN.replace("launch(int* out)", "run(int threads)").replace("64>>>(out)", "threads>>>(0)")
        self.write("clean.cu", text)
        self.client.send_text(self.folder / "main.cpp", caller.replace("64", "65"), 1)
        codes = {(found["code"], found["severity"]) for found in self.client.show(self.path, text)}
        self.assertEqual(codes, {("smem-out-of-bounds", 1)})

    def test_edit_is_analysed_only_where_it_is_read(self):
        self.write("size.h", "constexpr int kSize = 64;\n")
        header, user, other = (self.folder / name for name in ("size.h", "user.cu", "racy.cu"))
        text = '#include "size.h"\n' + CLEAN.replace("s[64]", "s[kSize]")
        self.write("user.cu", text)
        self.assertEqual(self.client.show(user, text), [])
        self.assertEqual(self.client.show(other, CLEAN), [])
        self.client.send_text(header, "constexpr int kSize = 32;\n", 1)
        self.assertEqual({found["code"] for found in self.client.diagnostics(user, 1)}, {"smem-out-of-bounds"})
        # The answer waits for all analyses that find, as they go before the search for fixes.
        self.client.ask("textDocument/codeAction", textDocument={"uri": user.as_uri()}, range=WHOLE)
        seen = []
        self.client.until(lambda message: seen.append(message.get("params", {}).get("uri")) or "id" in message)
        self.assertNotIn(other.as_uri(), seen)

    def test_files_on_disk_are_watched(self):
        able = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
        client = program.language_server(capabilities=able)
        self.addCleanup(client.close)
        client.notify("initialized")
        request = client.until(lambda message: message.get("method") == "client/registerCapability")
        self.assertIn("**/.smemlint", json.dumps(request))
        client.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": None}).encode())
        client.send_text(self.path, RACY, 1)
        self.assertEqual(len(client.until(lambda message: True)["params"]["diagnostics"]), 1)
        self.write(".smemlint", "checks: -smem-missing-barrier\n")
        client.notify("workspace/didChangeWatchedFiles", changes=[])
        client.until(lambda message: message["params"]["diagnostics"] == [])

    def test_file_that_was_never_saved(self):
        self.assertEqual(len(self.client.show(self.folder / "new é.cu", RACY)), 1)

    def test_columns_count_utf16(self):
        (found,) = self.client.show(self.path, WIDE)
        self.assertEqual([found["range"][end]["character"] for end in ("start", "end")], [30, 40])

    def test_hover_without_a_finding(self):
        self.client.send_text(self.path, CLEAN, 1)
        hover = self.client.request(
            "textDocument/hover", textDocument=self.document, position={"line": 2, "character": 3}
        )
        self.assertIn("take 1 turn", hover["result"]["contents"]["value"])

    def test_header_is_analysed_where_it_is_instantiated(self):
        header, launch = ("template <int N> " + RACY.replace("[64]", "[N]")).split("void launch")
        self.write("k.cuh", header.replace("  \n", "  __syncthreads();\n"))
        self.write("use.cu", '#include "k.cuh"\nvoid launch' + launch.replace("reverse", "reverse<64>"))
        self.assertEqual(self.client.show(self.folder / "use.cu", self.read("use.cu")), [])
        self.assertEqual(
            [each["range"]["start"]["line"] for each in self.client.show(self.folder / "k.cuh", header)], [4]
        )
        (at_launch,) = self.client.diagnostics(self.folder / "use.cu", 1)
        self.assertEqual(at_launch["range"]["start"]["line"], 1)

    def test_stale_work_is_dropped(self):
        endless = RACY.replace("  \n", "  for (unsigned i = 0; i < 4000000000u; ++i) s[threadIdx.x] += i;\n")
        client = program.language_server("--max-steps=1000000000000")
        self.addCleanup(client.close)
        client.show(self.path, CLEAN)
        client.send_text(self.path, endless, 2)
        client.ask("textDocument/inlayHint", textDocument=self.document, range=WHOLE)
        client.request("unknown/method")
        client.send_text(self.path, RACY, 3)
        self.assertEqual(client.until(lambda message: "id" in message)["error"]["code"], -32801)
        self.assertEqual(len(client.diagnostics(self.path, 3)), 1)

    def test_half_typed_code_is_never_called_clean(self):
        for version, end in enumerate(range(45, RACY.index("}"), 25), 1):
            found = self.client.show(self.path, RACY[:end], version)
            self.assertEqual({each["code"] for each in found}, {"smem-incomplete"}, RACY[:end])

    def test_malformed_messages(self):
        for body, code in ((b"{", -32700), (b"[1]", -32600), (b'{"id": 1}', -32600), (b"[" * 99999, -32700)):
            self.client.write(body)
            self.assertEqual(self.client.until(lambda message: "error" in message)["error"]["code"], code)
        self.client.input.write(b"noise\r\n\r\nContent-Length: many\r\n\r\n")
        self.client.notify("textDocument/didOpen", textDocument=3)
        self.assertEqual(self.client.request("textDocument/hover", position=1)["error"]["code"], -32602)
        self.assertEqual(len(self.client.show(self.path, RACY)), 1)
        wrong = self.client.request("textDocument/inlayHint", textDocument=self.document, range=None)
        self.assertEqual(wrong.get("result", []), [])
        self.client.request("shutdown")
        self.client.notify("exit")
        self.assertEqual(self.client.server.wait(60), 0)


class Neovim(InFolder):
    def test_documented_set_up(self):
        self.write(
            "setup.lua",
            re.search(r"```lua\n(.*?)```", (program.ROOT / "docs/guide/editors.md").read_text(), re.DOTALL)[1],
        )
        self.write("a.cu", WIDE)
        folders = [program.PROGRAM.parent, program.TEST_TOOLS / "nvim/bin", os.environ["PATH"]]
        environment = os.environ | {"PATH": ":".join(map(str, folders)), "XDG_STATE_HOME": str(self.folder)}
        command = [str(folders[1] / "nvim"), "--clean", "--headless", "-l", program.ROOT / "tests/neovim.lua"]
        seen = json.loads(self.call(*command, env=environment).stdout)
        self.assert_has(seen, marked="tile[x][y]", hint="32-way")
        self.assertIn("take 32 turns", seen["hover"])
        self.assertIn("😀 */ out[y * 32 + x] = tile[x][y ^ (x & 31)];", seen["text"])
        self.assertEqual(self.read("a.cu"), WIDE)
