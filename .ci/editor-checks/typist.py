"""Types prefixes and random edits of corpus shaders into the language server, which must answer every question soon.

usage: python3 typist.py HACHURE SHADERS EDITS
"""

import json
import random
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).resolve().parents[3] / "shared/corpus"
SUFFIXES = {".hlsl", ".wgsl", ".frag", ".vert", ".comp", ".geom", ".tesc", ".tese", ".mesh", ".rgen"}
QUESTIONS = ["hover", "completion", "signatureHelp", "definition", "documentHighlight", "documentSymbol", "prepareRename"]
#: In seconds, for all the questions about one text.
PATIENCE = 30


class Server:
    def __init__(self, hachure: str) -> None:
        self.process = subprocess.Popen([hachure, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ask("initialize", {"capabilities": {}})
        self.send({"method": "initialized", "params": {}})

    def send(self, message: dict[str, Any]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def ask(self, method: str, parameters: dict[str, Any]) -> None:
        self.send({"id": 1, "method": method, "params": parameters})
        assert self.process.stdout
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            body = self.process.stdout.read(int(header.split()[1]))
            if b'"id":1' in body[:40]:
                return
        raise EOFError

    def try_text(self, uri: str, text: str, offset: int) -> None:
        lines = text[:offset].split("\n")
        document = {"uri": uri, "languageId": "", "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        at = {"textDocument": {"uri": uri}, "position": {"line": len(lines) - 1, "character": len(lines[-1])}}
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        watchdog.start()
        try:
            for question in QUESTIONS:
                self.ask(f"textDocument/{question}", at)
        finally:
            watchdog.cancel()
        self.send({"method": "textDocument/didClose", "params": {"textDocument": {"uri": uri}}})


def edited(text: str, chance: random.Random) -> tuple[str, int]:
    """A prefix, or the text with a few tokens dropped, replaced or added; and where that happened."""
    if chance.random() < 0.4:
        end = chance.randrange(len(text) + 1)
        return text[:end], end
    tokens = re.findall(r"\w+\s*|.\s*", text, re.DOTALL)
    at = 0
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens) + 1)
        tokens[at : at + chance.randrange(3)] = chance.choices([*tokens, "."], k=chance.randrange(3))
    return "".join(tokens), len("".join(tokens[: at + 1]))


def main(hachure: str, shaders: int, edits: int) -> int:
    paths = sorted(path for path in CORPUS.rglob("*") if path.suffix in SUFFIXES and path.is_file())
    chance = random.Random(0)
    server, failures, count = Server(hachure), 0, 0
    for path in chance.sample(paths, min(shaders, len(paths))):
        source = path.read_text(errors="replace")
        for _ in range(edits):
            text, offset = edited(source, chance)
            count += 1
            try:
                server.try_text(path.as_uri(), text, offset)
            except (EOFError, BrokenPipeError):
                failures += 1
                kept = Path(f"failure-{failures}{path.suffix}").resolve()
                kept.write_text(text)
                print(f"no answer about {kept}, an edit of {path}, at offset {offset}")
                server = Server(hachure)
    server.process.kill()
    print(f"{count - failures} of {count} texts were answered")
    return 1 if failures or not count else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
