"""The GitHub Action's step. Its inputs come in the environment, as `action.yml` names them."""

import glob
import json
import os
import sys
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any

from wflint.cli.commands import exit_code
from wflint.cli.output import complain, emit
from wflint.engine.targets import absolute, find_targets, is_lintable
from wflint.errors import UsageError
from wflint.project.git import GitFailure, commit_of, git, git_text, is_shallow, run_git, settings_as_variables
from wflint.source.file import SourceFile
from wflint.wording import code

_DEEPENINGS = ("--deepen=1", "--deepen=50", "--deepen=1000", "--unshallow")
_FETCH_SECONDS = 600


def _input(name: str) -> str:
    return os.environ.get(name, "").strip()


def _expanded(line: str) -> list[str]:
    """A path that exists is taken as it is. Of the files that a glob matches, only workflows and actions are."""
    if os.path.lexists(line) or not glob.has_magic(line):
        return [line]
    matches = sorted(glob.glob(line, recursive=True, include_hidden=True))
    found = [each for each in matches if os.path.isdir(each) or is_lintable(SourceFile.read(absolute(each)))]
    if not found:
        raise UsageError(f"{code(line)} matches no folder, workflow or action")
    return found


class _Checkout:
    """Fetches what a comparison needs into a checkout, which by default holds one commit."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self.head = commit_of(root, "HEAD")

    @property
    def parents(self) -> list[str]:
        """As the commit names them, which it does even where they were not fetched."""
        header = git_text(self._root, "cat-file", "commit", "HEAD").partition("\n\n")[0]
        return [line.removeprefix("parent ") for line in header.splitlines() if line.startswith("parent ")]

    def _online(self, *arguments: str) -> bool:
        try:
            run_git(self._root, *arguments, seconds=_FETCH_SECONDS, online=True, variables=self._credentials())
        except GitFailure:
            return False
        return True

    def _credentials(self) -> dict[str, str]:
        """The token goes only to GitHub's server, and only where the checkout did not leave its own."""
        server = _input("GITHUB_SERVER_URL").rstrip("/")
        key = f"http.{server}/.extraheader"
        if not (server and _input("TOKEN")) or git(self._root, "config", "--get-all", key):
            return {}
        header = "AUTHORIZATION: basic " + b64encode(f"x-access-token:{_input('TOKEN')}".encode()).decode()
        return settings_as_variables({key: header})

    def _fetch(self, *arguments: str) -> bool:
        return self._online("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *arguments)

    def base_with(self, ref: str) -> str | None:
        """The commit at which `ref` and the checkout part. None if it cannot be had."""
        if ref.startswith("-"):
            return None
        if ref.startswith(("HEAD~", "HEAD^")):
            tips, commit = [self.head], ref
        elif commit := commit_of(self._root, ref):
            tips = [self.head, commit]
        elif self._fetch(*["--depth=1"] * is_shallow(self._root), "origin", ref.removeprefix("origin/")):
            tips = [self.head, commit := commit_of(self._root, "FETCH_HEAD")]
        else:
            return None
        for deepening in _DEEPENINGS:
            if git(self._root, "merge-base", commit, "HEAD") or not is_shallow(self._root):
                break
            self._fetch(deepening, "origin", *tips)
        base = git_text(self._root, "merge-base", commit, "HEAD")
        if base and git(self._root, "config", "--get", "remote.origin.promisor"):
            # A partial clone fetches the old texts once something reads them.
            self._online("diff", "--shortstat", "--no-ext-diff", "--no-textconv", base, "HEAD")
        return base or None


def _event() -> dict[str, Any]:
    with suppress(OSError, ValueError):
        return dict(json.loads(Path(_input("GITHUB_EVENT_PATH")).read_bytes()))
    return {}


def _candidates(checkout: _Checkout) -> list[str]:
    """What the event says that the change started from, the best first."""
    name, event = _input("GITHUB_EVENT_NAME"), _event()
    if pull_request := event.get("pull_request"):
        # The usual checkout is GitHub's trial merge, whose first parent may be newer than the event's base.
        is_trial_merge = checkout.parents[1:] == [pull_request["head"]["sha"]]
        return [*checkout.parents[:is_trial_merge], pull_request["base"]["sha"]]
    if name == "merge_group":
        return [event["merge_group"]["base_sha"]]
    if name != "push":
        return []
    # A new branch has a `before` of zeros, and after a forced push that commit may be gone.
    default = f"refs/heads/{event.get('repository', {}).get('default_branch', '')}"
    has_default = default not in ("refs/heads/", event.get("ref"))
    return [event.get("before", "")] * bool(event.get("before", "").strip("0")) + [default] * has_default


def _base(since: str, root: Path) -> str | None:
    """None where the event has no base, and everything is reported. Raises UsageError."""
    checkout = _Checkout(root)
    if not checkout.head:
        raise UsageError(f"`since` needs a git checkout, and {root} is none; run `actions/checkout` first")
    is_automatic = since in ("auto", "true")
    candidates = _candidates(checkout) if is_automatic else [since]
    base = next(filter(None, map(checkout.base_with, candidates)), None)
    if base is None and candidates and not (is_automatic and _event().get("forced")):
        raise UsageError(
            f"could not fetch {code(candidates[0])} to compare with; give the job `contents: read`, "
            "or check out with `fetch-depth: 0`"
        )
    if base is None:
        emit("::notice title=wflint::This run has no earlier commit to compare with, so every finding is reported.\n")
    return base


def _review_options(words: list[str]) -> list[str]:
    """Those of `check`'s options that `review` takes too."""
    from wflint.cli import check, review

    shared = {name for option in review.command.params for name in (*option.opts, *option.secondary_opts)}
    shared -= {"--format", "-o", "--output"}
    valued = {name for option in check.command.params if not getattr(option, "is_flag", True) for name in option.opts}
    kept, rest = [], iter(words)
    for word in rest:
        whole = [word, next(rest, "")] if word in valued else [word]
        kept += whole * (word.partition("=")[0] in shared)
    return kept


def _run() -> int:
    sarif = (_input("SARIF_FILE") or f"{os.environ['RUNNER_TEMP']}/wflint.sarif").replace("\r", "").replace("\n", "")
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"sarif-file={sarif}\n")
    named = {"--fail-on": _input("FAIL_ON"), "--profile": _input("PROFILE"), "--config": _input("CONFIG")}
    named["--policy"] = _input("POLICY")
    options = [word for pair in named.items() if pair[1] for word in pair] + _input("ARGS").split()
    paths = [path for line in _input("PATHS").splitlines() if line.strip() for path in _expanded(line.strip())]
    report = ["check", "--format", "github", "--sarif", sarif]
    summary = os.environ["GITHUB_STEP_SUMMARY"]
    if _input("SINCE") not in ("", "false"):
        roots = {target.root for target in find_targets(paths)}
        if len(roots) != 1:
            raise UsageError(f"`since` needs `paths` to lie in one repository, and they lie in {len(roots)}")
        if base := _base(_input("SINCE"), root := roots.pop()):
            gate = exit_code([*report, "--since", base, *options, "--", *paths])
            review = ["review", "--since", base, "--format", "markdown", "--output", summary]
            return 2 if gate == 2 or exit_code([*review, *_review_options(options), "--", str(root)]) == 2 else gate
    return exit_code([*report, "--markdown", summary, *options, "--", *paths])


def main() -> int:
    # The extras' programs are beside this Python.
    os.environ["PATH"] = os.pathsep.join([os.environ.get("PATH", ""), os.path.dirname(sys.executable)])
    try:
        return _run()
    except UsageError as error:
        complain(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main())
