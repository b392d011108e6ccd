"""Tell, without a dry run, that a change touches nothing that a run would read."""

from collections.abc import Iterable

from wflint.engine.cache.entry import Entry
from wflint.project.answers import Question, digest_of_answers
from wflint.project.change import Change
from wflint.project.repository import UNREAD_SUFFIXES, Repository
from wflint.readings import Readings


def remember(last_run: Entry, change: Change, after: Repository, readings: Readings) -> None:
    """Keep the questions that a run put to the new side, with a digest of the answers, and what else it read."""
    if last_run.cache.enabled:
        questions = sorted(after.asked)
        digest = digest_of_answers(after, questions, change.is_in_git)
        # The questions say more narrowly what the list of files was needed for.
        readings.answers.pop(("tracked", str(change.root), ""), None)
        readings.check_for_credentials(argument for _, argument in questions)
        last_run.keep(readings, [questions, digest])


def is_untouched(change: Change, last_run: Entry) -> bool:
    """Whether both sides are sure to have the same findings.

    That is so if only files changed that are never read, or if both sides give the last run's questions the answers
    that it got: a run on either would then ask the same, and find the same.
    """
    if all(edit.is_in_place and name.endswith(UNREAD_SUFFIXES) for name, edit in change.edits.items()):
        return True
    if (recalled := last_run.recall()) is None:
        return False
    questions = [(question, argument) for question, argument in recalled[0]]
    if _reads_any(questions, change.edits):
        return False
    after = change.after
    sides = after, change.before(after)
    return all(digest_of_answers(side, questions, change.is_in_git) == recalled[1] for side in sides)


def answers_alike(change: Change, before: Repository, after: Repository) -> bool:
    """Whether the old side answers all that a run has just asked of the new one alike, and so has its findings."""
    questions = sorted(after.asked)
    if _reads_any(questions, change.edits):
        return False
    return len({digest_of_answers(side, questions, change.is_in_git) for side in (before, after)}) == 1


def _reads_any(questions: list[Question], names: Iterable[str]) -> bool:
    return not {argument for question, argument in questions if question == "text"}.isdisjoint(names)
