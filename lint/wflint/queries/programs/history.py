"""What git needs of a checkout: a repository, and the commits, branches and tags that a command names."""

import re
from collections.abc import Iterator
from typing import Self

from wflint.catalog.installed import installed
from wflint.catalog.workspace import workspace_words
from wflint.effects.effect import Operand
from wflint.effects.kinds.code import Opaque, UseProgram
from wflint.effects.kinds.files import Checkout
from wflint.effects.kinds.usage import Need, Provide
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import repository_path
from wflint.expr.values import Holes, Value
from wflint.project.file_tree import file_tree
from wflint.queries.files.workspace import Workspace
from wflint.queries.producers import Producer, Supply
from wflint.queries.programs.machine import is_felt, is_named, system_of, unread_before
from wflint.queries.programs.prerequisites import Prerequisite
from wflint.source.file import Problem, Span
from wflint.source.severity import Severity
from wflint.wording import code

_EARLIER_COMMITS = ("github.event.before", "github.event.pull_request.base.sha", "github.event.merge_group.base_sha")
_BASE_BRANCHES = {"github.base_ref", "github.event.pull_request.base.ref"}


class GitNeed:
    """Something that a git command needs, and that `checkout` does not bring. `wanted` names it for a message.

    `what` is 'repository', 'ancestors', 'merge base', 'commit', 'branch', 'tags' or 'history'. `checkout` is None where
    there is none at all. `is_sure`: it is lacking in every run of the scenario, not only for some refs.
    """

    def __init__(
        self, need: Need, checkout: Checkout | None, what: str, wanted: str, span: Span, is_sure: bool = True
    ) -> None:
        self.what = what
        self.wanted = wanted
        self.span = span
        self.checkout = checkout
        self.title = need.title
        self.is_sure = is_sure and not need.is_silent and need.run.job_run.runner.is_hosted is True
        self._need = need

    @classmethod
    def repositories(cls, run: StepRun) -> Iterator[Self]:
        """Of the first command of a step that works in the workspace while no repository is there."""
        if run.job_run.job.container is None and Workspace.at(run).has_checkout:
            return
        for need in Need.of(run, "repository"):
            folder, workspace = need.directory.in_workspace, Workspace.at(need)
            if folder is None or need.frame.container or not is_felt(need):
                continue
            if (checkout := _checkout_of(need)) is not None:
                is_lacking = _is_without_git(checkout, need)
            else:
                is_placed = all(each.folder is not None for each in workspace.checkouts)
                is_lacking = workspace.starts_empty and is_placed and not folder
            if is_lacking:
                yield cls(need, checkout, "repository", "a repository", need.name_span)
                return

    @classmethod
    def revisions(cls, run: StepRun) -> Iterator[Self]:
        """Of the commands of a step that work in a shallow checkout."""
        for need in Need.of(run, "revisions", "tags", "history"):
            if _is_expected(need):
                continue
            checkout = _checkout_of(need)
            if checkout is None or checkout.depth is None or checkout.step.inputs.is_open:
                continue
            if (depth := checkout.depth.value.text or "").isdecimal() and len(depth) < 9 and int(depth):
                lacking = () if run.job_run.runner.is_persistent else _lacking(need, checkout, int(depth))
                yield from (cls(need, checkout, *each) for each in lacking)

    def candidates(self) -> Iterator[Producer]:
        need = self._need
        since = self.checkout.order if self.checkout and self.what != "repository" else (-1, -1)
        for each in Provide.before(need):
            if self.what in each.what and each.order > since:
                yield Producer("supplies", each.span)
        if is_named(need.run, ["GIT_DIR"]):
            yield Producer("may")
        for unread in unread_before(need):
            name = unread.step.action_name if unread.invocation is None else ""
            is_likely = not name or any(word in name.partition("/")[2] for word in installed()["history_words"])
            if unread.order > since:
                yield Producer("may" if is_likely or "Replace" in unread.kinds else "unseen", unread.span)
        if self.what != "repository":
            yield from self._unlisted(since)
        if self.checkout is None:
            workspace = Workspace.at(need)
            yield from (Producer("may", each.span) for each in [workspace.may_have("Unpack")] if each)
            yield from (each._replace(standing="may") for each in workspace.writers(".git"))
            yield from (Producer("late", each.span) for each in [workspace.later_checkout] if each)
            yield from (Producer("elsewhere", each.span, each.folder or "") for each in workspace.checkouts)

    def _unlisted(self, since: tuple[int, int]) -> Iterator[Producer]:
        """An earlier checkout leaves its refs in the folder, and a release tool commits and tags."""
        need, checkout = self._need, self.checkout
        assert checkout is not None
        yield from (Producer("may", each.span) for each in Checkout.before(checkout) if each.folder == checkout.folder)
        for each in Opaque.before(need):
            if (other := each.invocation) is None or each.order < since or "WriteFile" not in each.kinds:
                continue
            if need.invocation is None or other.name != need.invocation.name or not other.subcommands:
                words = " ".join(word.prefix for word in other.words if not word.prefix.startswith("-"))
                is_likely = any(word in words for word in installed()["history_words"])
                yield Producer("may" if is_likely else "unseen", each.span)


def repository_problems(run: StepRun) -> Iterator[Problem]:
    for need in GitNeed.repositories(run):
        if not (supply := Supply(need)).is_missing:
            continue
        kind, late, elsewhere = "not-fetched", supply.first("late"), supply.first("elsewhere")
        if need.checkout:
            cause, help = "the container had no git when the files were checked out", "install git before the checkout"
            related = [need.checkout.span.label("downloads an archive instead")]
        elif elsewhere and elsewhere.span:
            cause, help = "this folder is not in the checkout", f"set `working-directory: {elsewhere.name}`"
            related = [elsewhere.span.label(f"goes to {code(elsewhere.name)}")]
        else:
            kind, cause = "no-checkout", "nothing is checked out yet"
            help = "move this step after the checkout" if late else "add `actions/checkout` before this step"
            related = [late.span.label("checked out here")] if late and late.span else []
        message = f"{code(need.title)} needs a repository, but {cause}"
        yield Problem(kind, need.span, message, help, tuple(related), severity=supply.certainty)


def revision_problems(run: StepRun) -> Iterator[Problem]:
    """The first of a step: one remedy serves them all."""
    for need in GitNeed.revisions(run):
        if need.checkout and (supply := Supply(need)).is_missing:
            help = "give the checkout `fetch-depth: 0`"
            if need.what in ("commit", "branch"):
                help += ", or fetch it first"
            yield Problem(
                "not-fetched",
                need.span,
                f"{code(need.title)} needs {need.wanted}, which the checkout did not fetch",
                help,
                (need.checkout.span.label("is shallow"),),
                severity=supply.certainty if need.is_sure else Severity.WARNING,
            )
            return


def _checkout_of(need: Need) -> Checkout | None:
    """That which made the working copy that a command runs in."""
    folder = need.directory.in_workspace
    copy = Workspace.at(need).checkout_at(folder) if folder is not None else None
    if copy and copy.folder != folder:
        inner = repository_path(need.run.place, need.directory)
        if inner is None or not file_tree(need.run.job_run.dry_run).is_folder(inner):
            return None  # it may be a submodule, or a clone that the job made
    made = [each for each in Checkout.before(need) if copy and each.step is copy.step]
    return made[-1] if made else None


def _is_without_git(checkout: Checkout, need: Need) -> bool:
    """Where the job's container has no git yet, the action downloads an archive of the files."""
    system = system_of(checkout)
    if system is None or "git" not in system.lacks:
        return False
    then, now = (
        Supply(Prerequisite(each, system, "git"))
        for each in (Need(checkout.run, {"what": "program"}), Need(need.run, {"what": "program"}, need.invocation))
    )
    return then.is_missing and not now.is_missing


def _is_expected(need: Need) -> bool:
    """Whether the script allows for the failure, or may not get there."""
    if need.invocation is None:
        return need.is_tolerated
    command = need.invocation.command
    if need.frame.is_in_other_file:
        return not is_felt(need)
    is_muted = any(each.descriptor == "2" or each.operator == "&>" for each in command.redirects)
    is_question = command.inside("condition") is not None and not need.is_probe
    return is_muted or (need.is_tolerated and not is_question)


def _lacking(need: Need, checkout: Checkout, depth: int) -> Iterator[tuple[str, str, Span, bool]]:
    is_certain = need.invocation is None or need.invocation.is_certain
    if need.what == "history":
        yield "history", "the whole history", need.name_span, False
    elif need.what == "tags":
        yield from _lacking_tags(need, checkout) if is_certain and not need.refs else ()
    else:
        for operand in _revision_operands(need):
            text = operand.value.display if len(operand.value.options) == 1 else "?"
            ends = re.split(r"\.\.\.?", text)
            found = [each for end in ends if (each := _lacking_end(need, checkout, depth, end, operand.value))]
            yield from ((what, wanted, operand.span, is_sure) for what, wanted, is_sure in found[:1])
            if is_certain and depth == 1 and _joins_head(need, text, ends) and _is_merge_commit(need, checkout):
                yield "merge base", "a common ancestor", operand.span, True


def _lacking_tags(need: Need, checkout: Checkout) -> Iterator[tuple[str, str, Span, bool]]:
    """The run of a tag has that one. It is enough to describe HEAD, or to look the tag up, but not for a list."""
    assert need.invocation is not None
    has_tags = checkout.tags is not None and checkout.tags.is_on is not False
    is_list = need.is_silent and not any(word.literal is None for word in need.invocation.operands)
    is_sure = False if is_list else _is_other_ref(need, checkout, "refs/tags/")
    if is_sure is not None and not has_tags:
        yield "tags", "tags", need.name_span, is_sure
    elif is_sure is not None and not need.is_silent:
        yield "history", "the commits back to a tag", need.name_span, False


def _revision_operands(need: Need) -> list[Operand]:
    """What follows `--` is a path."""
    assert need.invocation is not None
    end = next((word.start for word in need.invocation.words if word.literal == "--"), None)
    return [each for each in need.refs if each.word and (end is None or each.word.start < end)]


def _joins_head(need: Need, text: str, ends: list[str]) -> bool:
    """Whether it asks for the common ancestor of HEAD and a branch of the remote."""
    written = [each.written for each in need.refs]
    others = [end for end in ends if end not in ("", "HEAD")]
    is_joined = "..." in text or (need.joins and (len(written) == 1 or "HEAD" in written))
    return is_joined and len(others) == 1 and others[0].startswith("origin/") and not need.is_silent


def _is_merge_commit(need: Need, checkout: Checkout) -> bool:
    """GitHub's merge of a pull request is on no branch, and has no parents in a checkout of one commit."""
    return _is_of_run(checkout) and need.run.job_run.event_name == "pull_request"


def _is_of_run(checkout: Checkout) -> bool:
    """Whether it is of the commit that the run is for."""
    return checkout.repository is None and _ref_sources(checkout) <= {"github.sha", "github.ref"}


def _is_of_head(need: Need, checkout: Checkout) -> bool:
    """Whether it is of the last commit of a pull request."""
    is_head = _ref_sources(checkout) == {"github.event.pull_request.head.sha"}
    return is_head and (need.run.job_run.event_name or "").startswith("pull_request")


def _ref_sources(checkout: Checkout) -> set[str]:
    """The contexts that its `ref` is made of; `?` for text of its own."""
    if checkout.ref is None:
        return set()
    is_whole = checkout.ref.text is not None and checkout.ref.text.tree is not None
    return ({origin.name for origin in checkout.ref.value.origins} if is_whole else set()) or {"?"}


def _is_checked_first(need: Need) -> bool:
    """Whether its script asks git a question before it, which may be whether the revision is there."""
    earlier = (each.invocation for each in UseProgram.each(need.run) if each.order < need.order)
    return any(need.invocation and each.name == need.invocation.name and each.is_tested for each in earlier)


def _lacking_end(need: Need, checkout: Checkout, depth: int, end: str, value: Value) -> tuple[str, str, bool] | None:
    assert need.invocation is not None
    name, sources = end.partition(":")[0], {origin.name for origin in value.origins}
    if match := re.fullmatch(r"(?:HEAD|@)((?:~\d{0,6}|\^[12]?)+)", name):
        steps = sum(int(count or 1) if mark == "~" else 1 for mark, count in re.findall(r"([~^])(\d*)", match[1]))
        return ("ancestors", code(name), True) if steps >= depth else None
    is_certain, is_head = need.invocation.is_certain, _is_of_head(need, checkout)
    if not is_certain and (_is_checked_first(need) or "?" not in name):
        return None  # its branch of the script may be for another event
    if name == "?" and depth == 1 and (source := next((each for each in _EARLIER_COMMITS if each in sources), None)):
        is_given = all(each.startswith(("github.", "env.")) for each in sources)
        return ("commit", code(source), is_certain) if is_given and (is_head or _is_of_run(checkout)) else None
    if name.removeprefix("refs/remotes/") in ("?", "origin/?"):
        is_other = is_head or _is_merge_commit(need, checkout)
        return ("branch", "the base branch", is_certain) if is_other and sources & _BASE_BRANCHES else None
    branch = name.removeprefix("refs/remotes/").removeprefix("origin/")
    is_branch = branch != name or (branch and branch in workspace_words()["default_refs"])
    if not is_branch or not re.fullmatch(r"[\w./-]+", branch) or (branch == name and _is_file(need, name)):
        return None
    is_sure = _is_other_ref(need, checkout, f"refs/heads/{branch.removeprefix('refs/heads/')}")
    return None if is_sure is None else ("branch", code(name), is_sure)


def _is_file(need: Need, name: str) -> bool:
    path = (need.directory / name).in_workspace
    return path is None or Workspace.at(need).tracks(path)


def _is_other_ref(need: Need, checkout: Checkout, wanted: str) -> bool | None:
    """Whether the checkout is surely (true) or at times (false) not of this ref, or of any that starts so.

    None where it may always be.
    """
    if not _is_of_run(checkout):
        return True if _is_of_head(need, checkout) else None
    event, ref = need.run.job_run.event_name, need.flow.inherited("GITHUB_REF")

    def may_be(option: object) -> bool:
        if isinstance(option, Holes):
            return option.can_be(wanted) or (wanted.endswith("/") and option.prefix.startswith(wanted))
        return not isinstance(option, str) or option == wanted or (wanted.endswith("/") and option.startswith(wanted))

    if not any(map(may_be, ref.options)):
        return True
    # A push can be to any ref that the filters let through, unless a condition picks some.
    is_plain = not any(each.condition for each in (need.step, need.run.job_run.job)) and not need.run.site.callers
    is_for_tags = wanted.endswith("/") and not all(map(may_be, ref.options))
    return False if event == "push" and is_plain and is_for_tags and not need.run.job_run.job.needs else None
