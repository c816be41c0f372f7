"""A small client for `smemlint lsp`."""

import json
import subprocess

import program


class Client:
    def __init__(self, *options):
        command = [program.PROGRAM, "lsp", *program.BUNDLED, *options]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.count = 0
        self.request("initialize", capabilities={})

    def close(self):
        self.server.kill()
        self.server.communicate()

    def write(self, body):
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def notify(self, method, **parameters):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters}).encode())

    def ask(self, method, **parameters):
        self.count += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self.count, "method": method, "params": parameters}).encode())

    def request(self, method, **parameters):
        self.ask(method, **parameters)
        return self.until(lambda message: message.get("id") == self.count)

    def until(self, wanted):
        while True:
            length = int(self.server.stdout.readline().split()[1])
            message = json.loads(self.server.stdout.read(length + 2))
            if wanted(message):
                return message

    def send_text(self, path, text, version):
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", textDocument=document | {"languageId": "cuda", "text": text})
        else:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def diagnostics(self, path, version):
        def is_wanted(message):
            return {"uri": path.as_uri(), "version": version}.items() <= message.get("params", {}).items()

        return self.until(is_wanted)["params"]["diagnostics"]

    def show(self, path, text, version=1):
        self.send_text(path, text, version)
        return self.diagnostics(path, version)
