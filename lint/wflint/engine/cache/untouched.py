"""Tell, without a dry run, that a change touches nothing that a run would read."""

from wflint.engine.cache.entry import Entry
from wflint.project.answers import ANY_DELETION, Question, digest_of_answers
from wflint.project.change import Change
from wflint.project.repository import UNREAD_SUFFIXES, Repository
from wflint.project.revision import Revision
from wflint.readings import Readings


def remember(last_run: Entry, change: Change, after: Repository, readings: Readings) -> None:
    """Keep the questions that a run put to the new side, with a digest of the answers, and what else it read."""
    if last_run.cache.enabled:
        questions = sorted(after.asked)
        digest = digest_of_answers(after, questions, change.is_in_git)
        # The questions say more narrowly what the list of files was needed for.
        readings.answers.pop(("tracked", str(change.root), ""), None)
        last_run.keep(readings, [questions, digest], (argument for _, argument in questions))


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
    if _is_touched(questions, change):
        return False
    after = change.new_side()
    if digest_of_answers(after, questions, change.is_in_git) != recalled[1]:
        return False
    if _edits_only_unasked_texts(change, after, [*questions, *after.asked]):
        return True
    before = change.before(after)
    if digest_of_answers(before, questions, change.is_in_git) != recalled[1]:
        return False
    # An answer may have taken new questions, as about an `action.yml` that is no action. A run would count those.
    after.asked.difference_update(questions)
    return answers_alike(change, before, after)


def answers_alike(change: Change, before: Repository, after: Repository) -> bool:
    """Whether the old side answers all that a run has just asked of the new one alike, and so has its findings."""
    questions = sorted(after.asked)
    if _is_touched(questions, change):
        return False
    return len({digest_of_answers(side, questions, change.is_in_git) for side in (before, after)}) == 1


def _edits_only_unasked_texts(change: Change, after: Repository, questions: list[Question]) -> bool:
    """Whether the old side need not be asked: it has the same names, modes and links, and all that was read."""
    if not isinstance(after, Revision):
        return False
    read = {after.entry_at(argument) for question, argument in questions if question == "text"}
    return all(
        edit.is_in_place and edit.entry and edit.entry.is_file and edit.entry not in read and ".gitignore" not in name
        for name, edit in change.edits.items()
    )


def _is_touched(questions: list[Question], change: Change) -> bool:
    """As far as the names of the files tell."""
    if ANY_DELETION in questions and any(edit.entry is None for edit in change.edits.values()):
        return True
    return not {argument for question, argument in questions if question == "text"}.isdisjoint(change.edits)
