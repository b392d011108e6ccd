"""Run one config's rules over a target's files, and tell which of the findings are to be shown."""

from collections.abc import Callable
from pathlib import Path

from wflint.api import Facts, Severity, Suppression
from wflint.engine.checking import Checker, Reported, Result, one_for_each_cause
from wflint.engine.config import Config
from wflint.engine.diagnostic import Diagnostic
from wflint.engine.forking import check_all
from wflint.engine.generated import Generated
from wflint.engine.presenting import Presenter
from wflint.engine.suppressing import Suppressor
from wflint.engine.targets import Target
from wflint.source.file import SourceFile


class Examination:
    """Making one runs the rules `ids`. `results` has all that they found, and `unsuppressed` what no comment hides.

    `paths` are the target's files, and `asked` those that the config or an `enforce` does not exclude.
    """

    def __init__(self, facts: Facts, config: Config, target: Target, ids: frozenset[str], jobs: int) -> None:
        self.facts, self.config, self.target, self.jobs = facts, config, target, jobs
        repository = facts.repository
        self.generated = Generated(repository)
        self.paths = _paths(facts, target)
        configs = [config, *(mandate.config for mandate in config.mandates)]
        self.asked = [
            repository.definition(path)
            for path in self.paths
            if not all(each.excludes(repository.relative(path)) for each in configs)
        ]
        try:
            self._run(Checker(facts, map(config.rules.with_id, sorted(ids))))
        finally:
            self.unreached = facts.calls.remotes.close()
        self.faults = [fault for result in self.results for fault in result.faults]

    def _run(self, checker: Checker) -> None:
        facts, config, asked = self.facts, self.config, self.asked
        calls = facts.calls
        # A finding in a caller or a callee may have its evidence in a file that was asked for.
        around = [*([] if self.target.is_whole else calls.using(asked)), *calls.used_by(asked)]
        facts.linted = list(dict.fromkeys([*asked, *(each for each in around if each.file not in calls.foreign)]))
        facts.cores = self.jobs
        checker.start_programs()
        results = check_all(checker, list(dict.fromkeys([*asked, *around])), self.jobs) + checker.await_programs()
        has_crashed = any(result.faults for result in results)

        self.suppressor = suppressor = Suppressor(facts.linted, config)
        self.unsuppressed = [each for each in one_for_each_cause(results) if not suppressor.suppresses(each)]
        about_comments: list[Result] = []
        for definition in asked:
            # A parse error, unknown files, a budget and a crash all leave rules silent that may have had more to say.
            is_read = definition.document.root is not None
            is_complete = is_read and facts.repository.knows_files and not (has_crashed or facts.gaps)
            comments = suppressor.judged(definition.file, config.judged if is_complete else frozenset())
            about_comments.append(checker.run([(Suppression, comments)], definition))
        self.unsuppressed += [each for each in one_for_each_cause(about_comments) if not suppressor.suppresses(each)]
        self.results = results + about_comments

    def covered_by(self, config: Config) -> Callable[[Reported], bool]:
        """The test of whether a finding concerns the files asked for, under this `exclude` and `per-file-ignores`."""
        relative = self.facts.repository.relative
        wanted = {each.file for each in self.asked if not config.excludes(relative(each.file.path))}

        def is_covered(reported: Reported) -> bool:
            path = relative(reported.span.file.path)
            evidence = (label.span.file for label in (*reported.finding.related, *reported.finding.trail))
            return (
                (reported.span.file in wanted or not wanted.isdisjoint(evidence))
                and not config.excludes(path)
                and reported.rule.id not in config.ignored_in(path)
            )

        return is_covered

    def is_hidden_as_generated(self, reported: Reported) -> bool:
        severity = self.config.severities.get(reported.rule.id, reported.severity)
        return severity is not Severity.ERROR and reported.span.file in self.generated

    def present(self, found: list[Reported], severities: dict[str, Severity], with_traits: bool) -> list[Diagnostic]:
        return Presenter(self.facts, severities, self._may_edit, with_traits).present(found)

    def _may_edit(self, file: SourceFile) -> bool:
        is_named = self.target.is_whole or file.path in self.paths
        return is_named and file.undecodable_at is None and file not in self.generated


def _paths(facts: Facts, target: Target) -> list[Path]:
    repository = facts.repository
    whole = repository.workflow_paths + repository.action_paths if target.is_whole else []
    if target.is_whole and repository.git_fault:
        # The actions could not be listed, but one that a workflow uses is no stray copy.
        used = facts.calls.used_by(map(repository.definition, whole))
        whole += [each.file.path for each in used if each.file not in facts.calls.foreign]
    return list(dict.fromkeys(whole + target.files))
