"""An editor for tests. It speaks plain JSON to a real server process, and counts columns in UTF-16.

with Editor(root) as editor:
    findings = editor.open(text)
    hover = editor.ask("hover", editor.at("needs: bu‸ild"))
"""

import json
import queue
import re
import subprocess
import sys
import threading

from harness import MAIN

CURSOR = "‸"
_PATIENCE = 60


class Refused(Exception):
    """The server answered a request with an error."""


def position(text, offset):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset(text, position):
    start = [0, *(match.end() for match in re.finditer(r"\r\n|\r|\n", text))][position["line"]]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le"))


def covered(text, range):
    return text[offset(text, range["start"]) : offset(text, range["end"])]


def applied(text, edits):
    """Fails on edits that overlap, as an editor would."""
    spans = [(offset(text, each["range"]["start"]), offset(text, each["range"]["end"]), each) for each in edits]
    pieces, at = [], 0
    for start, end, edit in sorted(spans, key=lambda span: span[:2]):
        assert start >= at
        pieces += [text[at:start], edit["newText"]]
        at = end
    return "".join([*pieces, text[at:]])


class Editor:
    """Files are named by their path from `root`. `shown` has the latest findings of each, `messages` the pop-ups."""

    def __init__(self, root, capabilities=None):
        self.root = root
        self.texts, self.shown, self.messages, self.asked = {}, {}, [], []
        self._count = 0
        self._inbox = queue.Queue()
        command = [sys.executable, "-m", "wflint", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        hello = {"processId": None, "rootUri": root.as_uri(), "capabilities": capabilities or {}}
        self.capabilities = self.request("initialize", hello)["capabilities"]
        self.notify("initialized", {})

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        try:
            if kind is None:
                self.request("shutdown", None)
                self.notify("exit", None)
                self.process.stdin.close()
                self.process.wait(_PATIENCE)
        finally:
            self.process.kill()
            self.process.wait()

    def _read(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                self._inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self._inbox.put(None)

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        message = self._inbox.get(timeout=_PATIENCE)
        assert message is not None, "the server ended"
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[self.name(message["params"]["uri"])] = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        elif "method" in message and "id" in message:
            self.asked.append(message)
            self._send(id=message["id"], result=None)
        return message

    def wait_until(self, holds):
        """Take in what the server sends until `holds()` is true, and return that."""
        while not (result := holds()):
            self._receive()
        return result

    def notify(self, method, params):
        self._send(method=method, params=params)

    def request(self, method, params):
        """Raises Refused."""
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        while "method" in (message := self._receive()) or message["id"] != self._count:
            pass
        if "error" in message:
            raise Refused(message["error"]["message"])
        return message.get("result")

    def ask(self, feature, params, **more):
        return self.request(f"textDocument/{feature}", {**params, **more})

    def uri(self, name=MAIN):
        return (self.root / name).as_uri()

    def name(self, uri):
        return uri.removeprefix(f"{self.root.as_uri()}/")

    def document(self, name=MAIN):
        return {"textDocument": {"uri": self.uri(name)}}

    def text(self, name=MAIN):
        return self.texts[name] if name in self.texts else (self.root / name).read_bytes().decode()

    def at(self, marked, name=MAIN):
        """The parameters for the first place where the file reads as `marked`, which has `CURSOR` in it."""
        text = self.text(name)
        place = text.index(marked.replace(CURSOR, "")) + marked.index(CURSOR)
        return {**self.document(name), "position": position(text, place)}

    def _findings(self, name, version):
        while True:
            params = self._receive().get("params") or {}
            if (params.get("uri"), params.get("version")) == (self.uri(name), version):
                return params["diagnostics"]

    def open(self, text=None, name=MAIN):
        """With the text on disk, unless one is given. Returns its findings."""
        self.texts[name] = self.text(name) if text is None else text
        self._count += 1
        item = {"uri": self.uri(name), "languageId": "yaml", "version": self._count, "text": self.texts[name]}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return self._findings(name, self._count)

    def type(self, text, name=MAIN, wait=True):
        """Replace the whole text. Returns its findings."""
        self.texts[name] = text
        self._count += 1
        document = {"uri": self.uri(name), "version": self._count}
        self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        return self._findings(name, self._count) if wait else None

    def save(self, name=MAIN):
        (self.root / name).write_bytes(self.texts[name].encode())
        self.notify("textDocument/didSave", self.document(name))

    def close(self, name=MAIN):
        del self.texts[name]
        self.notify("textDocument/didClose", self.document(name))

    def edited(self, workspace_edit):
        """The text of each file that the edit touches, as it would be afterwards."""
        changes = {self.name(uri): edits for uri, edits in workspace_edit["changes"].items()}
        return {name: applied(self.text(name), edits) for name, edits in changes.items()}
