"""Time the language server as an editor meets it, and watch its memory. Prints a Markdown table.

    python scripts/editor_benchmark.py [--edit WORKFLOW]

Every edit changes the script of a step to a text that the server has not seen. Memory is read from Linux's /proc.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from workloads import Files, editor_repository, write

Message = dict[str, Any]


class Editor:
    """One server, with one workflow open."""

    def __init__(self, path: Path) -> None:
        command = [sys.executable, "-m", "wflint", "server"]
        self.server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.uri, self.text, self.count = path.as_uri(), path.read_text(encoding="utf-8"), 0
        self.version, self.linted = 0, -1
        self.document = {"uri": self.uri}
        self.request("initialize", {"capabilities": {}, "rootUri": path.parents[2].as_uri()})
        item = {**self.document, "version": 0, "languageId": "yaml", "text": self.text}
        self._send("textDocument/didOpen", {"textDocument": item})
        self.wait_for_findings()

    def _send(self, method: str, params: Message, **more: int) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def _wait(self, is_wanted: Callable[[Message], bool]) -> Message:
        stream = self.server.stdout
        assert stream
        while header := stream.readline():
            while stream.readline().strip():
                pass
            message: Message = json.loads(stream.read(int(header.split(b":")[1])))
            if "error" in message or message.get("method") == "window/showMessage":
                raise SystemExit(f"the server failed: {message}")
            if message.get("params", {}).get("uri") == self.uri:
                self.linted = message["params"]["version"]
            if is_wanted(message):
                return message
        raise SystemExit("the server ended")

    def wait_for_findings(self) -> None:
        """Of the last text that was sent, unless they have come already."""
        if self.linted != self.version:
            self._wait(lambda _: self.linted == self.version)

    def _change(self, text: str) -> None:
        self.version += 1
        document = {**self.document, "version": self.version}
        self._send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def request(self, method: str, params: Message) -> Any:
        self.count += 1
        self._send(method, params, id=self.count)
        return self._wait(lambda message: message.get("id") == self.count)["result"]

    def edit(self) -> str:
        """Change one step, each in turn, and wait for the findings. Returns the new text."""
        scripts = list(re.finditer(r"(?m)^ *(?:- )?run: (?:\|\n +|(?=\w))", self.text))
        at = scripts[self.version % len(scripts)].end()
        text = f"{self.text[:at]}echo edit-{self.version}; {self.text[at:]}"
        self._change(text)
        self.wait_for_findings()
        return text

    def hover(self, text: str, turn: int) -> None:
        """At the last name of a read of `matrix`, `steps` or `github`, each in turn."""
        reads = list(re.finditer(r"\$\{\{ *(?:matrix|steps|github)(?:\.[\w-]+)*\.(?=[\w-]+ *\}\})", text))
        self._ask_at("hover", text[: reads[turn % len(reads)].end()])

    def _ask_at(self, feature: str, before: str) -> None:
        lines = before.split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}
        if not self.request(f"textDocument/{feature}", {"textDocument": self.document, "position": position}):
            raise SystemExit(f"no {feature} on line {len(lines)}")

    def complete_half_typed(self, text: str) -> None:
        """Straight after a keystroke that leaves the file broken, as an editor asks."""
        at = text.index("echo edit-")
        typed = f"{text[:at]}echo ${{{{ github."
        self._change(f"{typed} {text[at:]}")
        self._ask_at("completion", typed)

    @property
    def megabytes(self) -> float:
        status = Path(f"/proc/{self.server.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024


@contextmanager
def timed(times: list[float]) -> Iterator[None]:
    started = time.perf_counter()
    yield
    times.append((time.perf_counter() - started) * 1000)


def measure(title: str, path: Path, edits: int) -> None:
    """A hover and a completion follow every fifth edit."""
    editor = Editor(path)
    times: dict[str, list[float]] = {"edit": [], "hover": [], "completion": []}
    memory = []
    with editor.server:
        for turn in range(edits):
            with timed(times["edit"]):
                text = editor.edit()
            if turn % 5 == 0:
                with timed(times["hover"]):
                    editor.hover(text, turn // 5)
                with timed(times["completion"]):
                    editor.complete_half_typed(text)
                editor.wait_for_findings()
            memory.append(editor.megabytes)
        editor.server.kill()
    cells = [f"{statistics.median(each):.0f} ({statistics.quantiles(each, n=20)[-1]:.0f})" for each in times.values()]
    peaks = [max(memory[edits * part // 4 : edits * (part + 1) // 4]) for part in range(4)]
    print(f"| {title} | {edits:,} | {' | '.join(cells)} | {', '.join(f'{each:.0f}' for each in peaks)} |", flush=True)


def large_tree() -> Files:
    """100,000 files, and one workflow with 40 globs that match none of them."""
    files = {f"./src/p{n // 100}/module_{n % 100}.py": "" for n in range(100_000)}
    globs = (
        ("**/*.lock{}", "src/**/module_*{}x.py", "**/p*/?{}.py", "src/*/q{}/**")[n % 4].format(n) for n in range(40)
    )
    steps = (
        f"      - uses: actions/cache@v5\n        with:\n          path: build/{number}\n"
        f"          key: k{number}-${{{{ hashFiles('{pattern}') }}}}\n      - run: make part-{number}\n"
        for number, pattern in enumerate(globs)
    )
    head = "on: push\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: actions/checkout@v7\n"
    return files | {"ci": head + "      - run: echo ${{ github.sha }}\n" + "".join(steps)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--edit", type=Path, help="a real workflow to edit, beside the made ones")
    parser.add_argument("--edits", type=int, default=2000, help="how many to make; a tenth of it in the large tree")
    arguments = parser.parse_args()
    if arguments.edits < 100:
        parser.error("--edits must be at least 100")
    print("Times are in ms: the median, then the 95th percentile. Memory is the peak of each quarter of the edits.\n")
    print("| Workflow | Edits | Findings | Hover | Completion | Memory, MB |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        many = write(Path(folder, "many"), editor_repository())
        measure("one of 50 workflows", many / ".github/workflows/w0.yml", arguments.edits)
        if arguments.edit:
            measure(arguments.edit.name, arguments.edit.resolve(), arguments.edits)
        large = write(Path(folder, "large"), large_tree())
        measure("40 unmatched globs, 100,000 files", large / ".github/workflows/ci.yml", arguments.edits // 10)


if __name__ == "__main__":
    main()
