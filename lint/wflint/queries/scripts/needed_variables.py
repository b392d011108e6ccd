"""What a program such as `gh` takes from its environment: a token, and a repository to work on."""

import re
from collections.abc import Iterator
from typing import Self

from wflint.catalog import entries
from wflint.effects.dry_run import DryRun
from wflint.effects.frames import Invocation
from wflint.effects.kinds.runner_files import ReadEnv
from wflint.effects.steps import StepRun, steps_of
from wflint.expr.origins import OriginKind
from wflint.queries.files.workspace import Workspace
from wflint.queries.producers import Producer
from wflint.queries.scripts.environment import environment, is_assigned_on_way, takes_in_variables
from wflint.scenarios.runs import JobRun
from wflint.shell.words import Chars, Part, Variable, Word
from wflint.source.file import Span


class NeededVariable:
    """The first command of a step that needs the variable `wanted` for a `purpose`: 'token' or 'repository'.

    A login, a clone or another variable may supply the same.
    """

    def __init__(self, dry_run: DryRun, effect: ReadEnv, invocation: Invocation) -> None:
        self._dry_run = dry_run
        self.run = effect.run
        self.wanted = effect.names[0]
        self.purpose = effect.purpose
        self._effect = effect
        self._invocation = invocation

    only = ReadEnv.only

    @classmethod
    def each(cls, run: StepRun, dry_run: DryRun) -> list[Self]:
        found: dict[str, Self] = {}
        for effect in ReadEnv.each(run):
            invocation = effect.invocation
            if invocation is None or effect.purpose in found or invocation.entry.get("is_offline"):
                continue
            is_doubtful = invocation.frame.is_in_other_file and (invocation.is_tested or not invocation.is_certain)
            is_given = effect.purpose == "repository" and _may_name_repository(effect, invocation)
            spared = invocation.entry.get("needs_no_token") if effect.purpose == "token" else None
            if spared is not None and all(effect.holds(each) is not False for each in spared):
                continue
            if _command_words(invocation)[1:] and not is_doubtful and not is_given:
                found[effect.purpose] = cls(dry_run, effect, invocation)
        return list(found.values())

    @property
    def span(self) -> Span:
        """The program with its subcommands."""
        words = _command_words(self._invocation)
        return self._effect.frame.text.scalar.span_of(words[0].start, words[-1].end)

    @property
    def title(self) -> str:
        return " ".join(map(self._effect.frame.text.source_of, _command_words(self._invocation)))

    @property
    def is_in_container(self) -> bool:
        """Whether it runs in a container that the step starts, which gets only the variables that are passed in."""
        return self._effect.frame.container is not None

    def candidates(self) -> Iterator[Producer]:
        effect, site, job_run, frame = self._effect, self.run.site, self.run.job_run, self._effect.frame
        known = environment(self._dry_run, site.timeline)
        for name in effect.names:
            yield from () if frame.container else known.setters(site, name)
            if is_assigned_on_way(frame, name) or effect.variable(name) is not None:
                yield Producer("may", None, name)
        if job_run.job.action or known.write_before(site, None) or takes_in_variables(frame, len(frame.text.text)):
            yield Producer("may")
        order, span = job_run.remember(_providers, _providers, job_run).get(self.purpose, (0, None))
        if span and order <= site.order:
            yield Producer("may", span)
        is_kept = job_run.runner.is_hosted is not True
        if self.purpose == "token":
            yield from [Producer("may")] if is_kept else filter(None, [known.unseen_before(site)])
            return
        folder, checkouts = effect.directory.in_workspace, Workspace.at(effect).checkouts
        yield from (Producer("supplies", each.span) for each in checkouts if each.folder == "")
        yield from (Producer("may", each.span) for each in checkouts if each.folder is None or folder != "")
        unknown = (
            each for each in known.possible_checkouts if each.order < site.order and "script" not in each.step.inputs
        )
        yield from (Producer("may", each.step.span) for each in unknown)
        if frame.container or (is_kept and folder != ""):
            yield Producer("may")


def _providers(run: JobRun) -> dict[str, tuple[int, Span]]:
    """By purpose, the first step that logs in or clones, or whose unreadable code seems to."""
    found: dict[str, tuple[int, Span]] = {}
    for step in steps_of(run):
        for each in step.resolved.invocations:
            if (purpose := each.entry.get("provides", "")) not in found:
                found[purpose] = step.site.order, each.span
        for frame in (each for each in step.resolved.frames if each.script is None):
            for words in map(str.split, frame.text.text.splitlines()):
                if words[1:] and "commands" in entries.program(words[0]):
                    entry = entries.subcommand((words[0], words[1])) or {}
                    found.setdefault(entry.get("provides", ""), (step.site.order, frame.text.span))
    return found


def _command_words(invocation: Invocation) -> list[Word]:
    """The program and up to two subcommands, whether or not the catalog lists them."""
    program, *rest = invocation.words[:3]
    if not rest or not (rest[0].literal or "").isalpha():
        return [program]
    group = entries.subcommand((invocation.name, rest[0].prefix))
    has_second = rest[1:] and (rest[1].literal or "").isalpha() and (group is None or "commands" in group)
    return [program, *rest[: 2 if has_second else 1]]


def _may_name_repository(effect: ReadEnv, invocation: Invocation) -> bool:
    flow = effect.flow
    for word in invocation.words[1:]:
        # Such a word may expand to several options.
        if not word.prefix and any(map(_splits, word.parts)):
            value = flow.word(word)
            if re.search(r"--repo|-R\b", flow.code.text + value.display) or value.from_kind(OriginKind.OPEN_INPUT):
                return True
            if flow.frame.is_in_other_file and not value.is_known:
                return True
    for value in map(flow.word, invocation.operands) if invocation.entry.get("takes_url") else ():
        sources = [origin for origin in value.origins if origin.kind is not OriginKind.ENV]
        is_number = bool(sources) and all(origin.name.endswith("number") for origin in sources)
        if any("://" in text for text in value.texts) if value.is_known else not is_number:
            return True
    return False


def _splits(part: Part) -> bool:
    if isinstance(part, Variable):
        return not part.quoted or part.subscript is not None or part.name == "@"
    return not isinstance(part, Chars)
