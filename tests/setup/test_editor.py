"""clangd, asked as an editor would ask it."""

import json
import os
import shutil
import subprocess
import unittest

from machines import BUILD, ROOT


class Clangd:
    def __init__(self):
        # Elsewhere than in build/, .clangd would not find the flags.
        flags = [] if BUILD == ROOT / "build" else [f"--compile-commands-dir={BUILD}/editor"]
        self.process = subprocess.Popen(
            [
                os.environ.get("CLANGD") or shutil.which("clangd"),
                "--background-index=false",
                *flags,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.ask("initialize", {"rootUri": ROOT.as_uri(), "capabilities": {}})

    def tell(self, method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.process.stdin.flush()

    def messages(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            yield json.loads(self.process.stdout.read(int(header.split()[1])))

    def ask(self, method, parameters):
        self.tell(method, parameters, id=1)
        return next(message["result"] for message in self.messages() if "result" in message)

    def complaints(self, file, text):
        document = {"uri": file.as_uri(), "languageId": "cuda-cpp", "version": 1, "text": text}
        self.tell("textDocument/didOpen", {"textDocument": document})
        for message in self.messages():
            found = message.get("params", {})
            if found.get("uri") == file.as_uri() and "version" in found:
                return [each["message"] for each in found["diagnostics"]]
        raise RuntimeError("clangd has ended")

    def close(self, file):
        self.tell("textDocument/didClose", {"textDocument": {"uri": file.as_uri()}})


class Editor(unittest.TestCase):
    def setUp(self):
        self.clangd = Clangd()
        self.addCleanup(self.clangd.process.communicate)
        self.addCleanup(self.clangd.process.kill)

    def test_no_skeleton_or_solution_has_a_false_error(self):
        files = [*ROOT.glob("chapters/*/skeleton/*.cu"), *ROOT.glob("solutions/**/*.cu")]
        self.assertTrue(files)
        for file in files:
            with self.subTest(file=file):
                self.assertEqual(self.clangd.complaints(file, file.read_text("utf-8")), [])
            self.clangd.close(file)

    def test_a_real_error_is_shown_and_names_are_completed(self):
        file = ROOT / "exercises/ch01/unsaved.cu"
        lines = [
            "__global__ void kernel() { __syncthr",
            "; threadId",
            "; }",
            "void f() { cudaMemcpyA",
        ]
        self.assertTrue(self.clangd.complaints(file, "\n".join([*lines, "; }"])))
        for line, name in [(0, "__syncthreads"), (1, "threadIdx"), (3, "cudaMemcpyAsync")]:
            position = {"line": line, "character": len(lines[line])}
            place = {"textDocument": {"uri": file.as_uri()}, "position": position}
            offers = self.clangd.ask("textDocument/completion", place)["items"]
            self.assertIn(name, [offer["filterText"] for offer in offers])
