"""A small client for `smemlint lsp`, for the benchmark and the tests."""

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Client:
    def __init__(self, program: str | Path, *options: str, capabilities: Message | None = None) -> None:
        self.server = subprocess.Popen([program, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.server.stdin and self.server.stdout
        self.input, self.output = self.server.stdin, self.server.stdout
        self.count = 0
        self.request("initialize", capabilities=capabilities or {})

    def close(self) -> None:
        self.server.kill()
        self.server.communicate()

    def write(self, body: bytes) -> None:
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def notify(self, method: str, **parameters: object) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters}).encode())

    def ask(self, method: str, **parameters: object) -> None:
        self.count += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": parameters}).encode())

    def request(self, method: str, **parameters: object) -> Message:
        self.ask(method, **parameters)
        return self.until(lambda message: message.get("id") == self.count)

    def until(self, wanted: Callable[[Message], bool]) -> Message:
        while header := self.output.readline():
            message: Message = json.loads(self.output.read(int(header.split()[1]) + 2))
            if wanted(message):
                return message
        raise EOFError("the language server ended")

    def send_text(self, path: Path, text: str, version: int) -> None:
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument=document | {"languageId": "cuda", "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def diagnostics(self, path: Path, version: int) -> list[Message]:
        wanted = {"uri": path.as_uri(), "version": version}
        published = self.until(lambda message: wanted.items() <= message.get("params", {}).items())
        return list(published["params"]["diagnostics"])

    def show(self, path: Path, text: str, version: int = 1) -> list[Message]:
        self.send_text(path, text, version)
        return self.diagnostics(path, version)
