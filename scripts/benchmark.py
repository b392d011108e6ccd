"""Time wflint beside actionlint and zizmor, and against its own growth. Prints Markdown tables.

    python scripts/benchmark.py --file WORKFLOW --typical REPO --large REPO --all REPO...

The programs come from PATH. Each round runs every program once, in turn, so that a busy moment hits them alike.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from workloads import GROWING, call_chain, job_chain, write

WFLINT = ["wflint", "--no-cache"]
ZIZMOR = ["zizmor", "--offline", "--quiet", "--collect=workflows", "--collect=actions"]
HOUSE_RULES = Path(__file__).resolve().with_name("house_rules.yml")
PARTS = ("peers", "cached", "extras", "growth", "changes")
Invocation = tuple[list[str], Path]


class Sample(NamedTuple):
    seconds: float
    megabytes: float


def measure(invocations: list[Invocation]) -> Sample:
    """The wall time of them all, and the peak memory of any one process."""
    started, peak = time.perf_counter(), 0
    for command, folder in invocations:
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if command[0] == "wflint" and process.returncode not in (0, 1):
            raise SystemExit(f"{' '.join(command)} failed")
        peak = max(peak, usage.ru_maxrss)
    return Sample(time.perf_counter() - started, peak / 1024)


def interleaved(
    contenders: dict[str, list[Invocation]], rounds: int, prepare: Callable[[int], object] = int
) -> dict[str, list[Sample]]:
    """One more round comes first, to warm the caches. `prepare` is called with each round's number, and not timed."""
    results = []
    for number in range(rounds + 1):
        prepare(number)
        results.append({name: measure(invocations) for name, invocations in contenders.items()})
    return {name: [result[name] for result in results[1:]] for name in contenders}


def cell(samples: list[Sample]) -> str:
    return (
        f"{statistics.median(s.seconds for s in samples) * 1000:,.0f} ms ({max(s.megabytes for s in samples):.0f} MB)"
    )


def ratio(ours: list[Sample], theirs: list[Sample]) -> str:
    return f"{statistics.median(a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True)):.2f}"


def actionlint(paths: list[Path], shellcheck: str = "") -> list[Invocation]:
    command = ["actionlint", f"-shellcheck={shellcheck}", "-pyflakes="]
    return [(command, path) if path.is_dir() else ([*command, path.name], path.parent) for path in paths]


def peers(works: dict[str, list[Path]], rounds: int) -> None:
    print("| Work | wflint | zizmor | Ratio | actionlint |\n|---|--:|--:|--:|--:|")
    for name, paths in works.items():
        names, here = list(map(str, paths)), Path.cwd()
        commands = {"ours": [(WFLINT + names, here)], "zizmor": [(ZIZMOR + names, here)], "bare": actionlint(paths)}
        ours, zizmor, bare = interleaved(commands, rounds).values()
        print(f"| {name} | {cell(ours)} | {cell(zizmor)} | {ratio(ours, zizmor)} | {cell(bare)} |", flush=True)


def extras(typical: Path, rounds: int) -> None:
    """What ShellCheck and house rules add."""
    both = [*actionlint([typical], "shellcheck"), ([*ZIZMOR, "."], typical)]
    ours, theirs = interleaved({"ours": [([*WFLINT, "--shellcheck"], typical)], "theirs": both}, rounds).values()
    print("\n| Work | wflint --shellcheck | actionlint with ShellCheck, and zizmor | Ratio |\n|---|--:|--:|--:|")
    print(f"| typical repository | {cell(ours)} | {cell(theirs)} | {ratio(ours, theirs)} |\n")
    pair = {"with": [([*WFLINT, "--config", str(HOUSE_RULES)], typical)], "plain": [(WFLINT, typical)]}
    ours, plain = interleaved(pair, rounds).values()
    print("| Work | With 20 house rules | Without | Ratio |\n|---|--:|--:|--:|")
    print(f"| typical repository | {cell(ours)} | {cell(plain)} | {ratio(ours, plain)} |\n")


def _git(root: Path, *arguments: str | Path) -> None:
    settings = ("advice.detachedHead=false", "user.name=benchmark", "user.email=benchmark@example.com")
    subprocess.run(["git", *(word for each in settings for word in ("-c", each)), *arguments], cwd=root, check=True)


def _append(path: Path, number: int) -> None:
    with path.open("a") as stream:
        stream.write(f"\n# edit {number}\n")


def cached(scratch: Path, typical: Path, unread: str, rounds: int) -> None:
    """Runs that follow an earlier one, each after a new edit. Each workflow takes its turn at being edited."""
    root = scratch / "cached"
    _git(scratch, "clone", "-qs", typical, root)
    workflows = sorted(root.glob(".github/workflows/*.y*ml"))

    def commit_and_stage(number: int) -> None:
        _git(root, "commit", "-qam", "Edit", "--allow-empty")
        _append(root / unread, number)
        _git(root, "add", unread)

    works: dict[str, tuple[list[str], Callable[[int], object]]] = {
        "unchanged": (["wflint"], int),
        "one workflow edited": (["wflint"], lambda number: _append(workflows[number % len(workflows)], number)),
        "the hook, on a commit that touches nothing CI reads": (["wflint", "--staged"], commit_and_stage),
    }
    print("\n| The typical repository again | wflint | zizmor | Ratio |\n|---|--:|--:|--:|")
    for name, (command, prepare) in works.items():
        pair = {"ours": [(command, root)], "zizmor": [([*ZIZMOR, "."], root)]}
        ours, zizmor = interleaved(pair, rounds, prepare).values()
        print(f"| {name} | {cell(ours)} | {cell(zizmor)} | {ratio(ours, zizmor)} |", flush=True)


def growth(scratch: Path, typical: Path, rounds: int) -> None:
    print("| Ten times the | Small | Large | Ratio |\n|---|--:|--:|--:|")
    for name, (make, size) in GROWING.items():
        pair = {str(n): [(WFLINT, write(scratch / f"{name}-{n}", make(n)))] for n in (size, size * 10)}
        small, large = interleaved(pair, rounds).values()
        print(f"| {name} ({size:,}) | {cell(small)} | {cell(large)} | {ratio(large, small)} |", flush=True)
    print("\n| Extreme | Time | Of the typical repository's |\n|---|--:|--:|")
    for name, files in (
        ("256 legs over ten levels of calls", call_chain()),
        ("1,000 jobs in a chain", job_chain(1000)),
    ):
        pair = {"it": [(WFLINT, write(scratch / name, files))], "typical": [(WFLINT, typical)]}
        extreme, usual = interleaved(pair, rounds).values()
        print(f"| {name} | {cell(extreme)} | {ratio(extreme, usual)} |", flush=True)


def changes(scratch: Path, repositories: dict[str, Path], rounds: int) -> None:
    """`--since` beside a plain run, in clones with one uncommitted edit."""
    print("\n| Repository | Edited | wflint | wflint --since HEAD | Ratio |\n|---|---|--:|--:|--:|")
    for name, source in repositories.items():
        root = scratch / f"since-{name}"
        _git(scratch, "clone", "-qs", source, root)
        workflows = sorted(root.glob(".github/workflows/*.y*ml"))
        edits = {
            "one workflow": [max(workflows, key=lambda path: path.stat().st_size)],
            "every workflow": workflows,
            "README.md": [root / "README.md"],
        }
        for what, paths in edits.items():
            for path in paths:
                _append(path, 0)
            pair = {"plain": [(WFLINT, root)], "since": [([*WFLINT, "--since", "HEAD"], root)]}
            plain, changed = interleaved(pair, rounds).values()
            print(f"| {name} | {what} | {cell(plain)} | {cell(changed)} | {ratio(changed, plain)} |", flush=True)
            _git(root, "checkout", "-q", ".")


def main() -> None:
    def path(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--file", type=path, required=True, help="one workflow in a repository")
    parser.add_argument("--typical", type=path, required=True, help="a repository of about 23 workflows")
    parser.add_argument("--large", type=path, required=True, help="a repository of over 100 workflows")
    parser.add_argument("--all", type=path, nargs="+", required=True, help="many repositories")
    parser.add_argument("--unread", default="LICENSE.txt", help="a file of the typical repository that CI never reads")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="the tables to print")
    arguments = parser.parse_args()
    typical, rounds = arguments.typical, arguments.rounds
    works = {
        "one file": [arguments.file],
        "typical repository": [typical],
        "large repository": [arguments.large],
        f"{len(arguments.all)} repositories": arguments.all,
    }
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["XDG_CACHE_HOME"] = str(scratch / "user-cache")
        parts = {
            "peers": lambda: peers(works, rounds),
            "cached": lambda: cached(scratch, typical, arguments.unread, rounds),
            "extras": lambda: extras(typical, rounds),
            "growth": lambda: growth(scratch, typical, min(3, rounds)),
            "changes": lambda: changes(scratch, {"typical": typical, "large": arguments.large}, rounds),
        }
        for name in arguments.only:
            parts[name]()


if __name__ == "__main__":
    main()
