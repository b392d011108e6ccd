"""Made-up repositories of any size, for the benchmark.

Each is a mapping of names to text: a workflow's name, or `./` and the path of another tracked file.
"""

import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

Files = dict[str, str]

_HEAD = "on: [push, pull_request]\npermissions: {contents: read}\njobs:\n"
_MACHINE = "    runs-on: ubuntu-latest\n    timeout-minutes: 30\n"
_CHECKOUT = "    steps:\n      - uses: actions/checkout@v7\n"


def write(root: Path, files: Files) -> Path:
    for name, text in files.items():
        path = root / (name if name.startswith("./") else f".github/workflows/{name}.yml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    if any(name.startswith("./") for name in files):
        for arguments in (["init", "--quiet"], ["add", "--all"]):
            subprocess.run(["git", *arguments], cwd=root, check=True)
    return root


def _steps(number: int, varying: str = "github.ref_name") -> str:
    """Three steps that give most areas something to follow."""
    return f"""\
      - id: s{number}
        env:
          NAME: ${{{{ {varying} }}}}
        run: |
          make build-{number} NAME="$NAME"
          echo "tag=$NAME-{number}" >> "$GITHUB_OUTPUT"
          echo "LAST=$NAME" >> "$GITHUB_ENV"
      - uses: actions/cache@v5
        with:
          path: build/{number}
          key: ${{{{ runner.os }}}}-${{{{ steps.s{number}.outputs.tag }}}}-${{{{ github.sha }}}}
      - if: github.event_name == 'push' && env.LAST != ''
        run: make test-{number}
"""


def many_steps(count: int) -> Files:
    return {"ci": f"{_HEAD}  test:\n{_MACHINE}{_CHECKOUT}" + "".join(map(_steps, range(count // 3)))}


def job_chain(count: int) -> Files:
    jobs = (
        f"  j{n}:\n" + (f"    needs: j{n - 1}\n" if n else "") + f"{_MACHINE}    steps:\n      - run: make part-{n}\n"
        for n in range(count)
    )
    return {"ci": _HEAD + "".join(jobs)}


def _matrix(legs: int) -> str:
    return f"    strategy:\n      matrix:\n        part: [{', '.join(f'p{n}' for n in range(legs))}]\n"


def many_legs(count: int) -> Files:
    return {"ci": f"{_HEAD}  test:\n{_MACHINE}{_matrix(count)}{_CHECKOUT}{_steps(0, 'matrix.part')}{_steps(1)}"}


def long_script(lines: int) -> Files:
    script = "".join(
        f'          v{n + 1}="$(basename "$v{n}")" && make "$v{n + 1}" | tee -a log\n' for n in range(lines)
    )
    return {
        "ci": f"{_HEAD}  test:\n{_MACHINE}{_CHECKOUT}      - shell: bash\n        run: |\n          v0=$PWD\n{script}"
    }


def _running(commands: Iterable[str]) -> Files:
    return {"ci": f"{_HEAD}  test:\n{_MACHINE}{_CHECKOUT}" + "".join(f"      - run: {each}\n" for each in commands)}


def called_scripts(count: int) -> Files:
    script = 'set -eu\nsource ci/common.sh\nmkdir -p "out/{0}"\necho "PART_{0}=$ROOT/{0}" >> "$GITHUB_ENV"\n'
    files = {f"./ci/part{n}.sh": script.format(n) for n in range(count)}
    return files | {"./ci/common.sh": "ROOT=$PWD/out\n"} | _running(f"bash ci/part{n}.sh" for n in range(count))


def make_targets(count: int) -> Files:
    rules = "".join(f"part{n}: prepare\n\t$(CC) -o $@ -DPART={n} main.c\n" for n in range(count))
    files = {"./Makefile": f"CC = cc\nprepare:\n\tmkdir -p out\n{rules}", "./main.c": ""}
    return files | _running(f"make part{n}" for n in range(count))


def tracked_files(count: int) -> Files:
    """One in a hundred is read by a step."""
    files = {f"./src/p{n // 100}/m{n % 100}.py": "" for n in range(count)}
    return files | _running(f"python src/p{n}/m0.py" for n in range(count // 100))


def concurrency_groups(count: int) -> Files:
    group = "concurrency: {group: '${{ github.workflow }}-${{ github.ref }}', cancel-in-progress: true}\n"
    job = f"{_HEAD}  test:\n{_MACHINE}    steps:\n      - run: make\n"
    return {f"w{n}": f"name: Part {n}\n{group}{job}" for n in range(count)}


def unknown_needs(count: int) -> Files:
    jobs = (f"  build-{n}:\n    needs: biuld-{n + 1}\n{_MACHINE}    steps:\n      - run: make\n" for n in range(count))
    return {"ci": _HEAD + "".join(jobs)}


def call_chain(legs: int = 256, levels: int = 10) -> Files:
    def call(level: int, value: str) -> str:
        return f"    uses: ./.github/workflows/l{level}.yml\n    with:\n      part: ${{{{ {value} }}}}\n"

    head = "on:\n  workflow_call:\n    inputs:\n      part: {type: string, required: true}\njobs:\n  job:\n"
    files = {f"l{level}": head + call(level + 1, "inputs.part") for level in range(1, levels - 1)}
    last = f"{head}{_MACHINE}{_CHECKOUT}{_steps(0, 'inputs.part')}"
    return files | {"ci": f"{_HEAD}  job:\n{_matrix(legs)}{call(1, 'matrix.part')}", f"l{levels - 1}": last}


def editor_repository() -> Files:
    """50 workflows of about 300 lines."""
    jobs = (
        f"  j{n}:\n{_MACHINE}{_matrix(4)}{_CHECKOUT}{''.join(_steps(4 * n + k, 'matrix.part') for k in range(4))}"
        for n in range(5)
    )
    text = _HEAD + "".join(jobs)
    return {f"w{number}": text.replace("build", f"build{number}") for number in range(50)}


GROWING: dict[str, tuple[Callable[[int], Files], int]] = {
    "steps": (many_steps, 150),
    "jobs": (job_chain, 200),
    "legs": (many_legs, 25),
    "script lines": (long_script, 300),
    "called scripts": (called_scripts, 50),
    "make targets": (make_targets, 50),
    "tracked files": (tracked_files, 2000),
    "workflows with concurrency groups": (concurrency_groups, 180),
    "unknown `needs`": (unknown_needs, 180),
}
