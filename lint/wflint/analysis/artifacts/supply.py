"""Whether the downloads of a run can get what they ask for, and what they leave behind."""

from wflint.analysis.artifacts.transfers import Transfer, Transfers, is_download, is_upload, precedes, steps_before
from wflint.analysis.facts import Facts
from wflint.analysis.file_effects import Effect, step_effect
from wflint.analysis.texts import name_tokens
from wflint.model.workflow import Step
from wflint.wording import nearest
from wflint_schemas import table


def may_be_uploaded_unseen(facts: Facts, transfers: Transfers, download: Transfer) -> bool:
    """By a caller or a called workflow that is not at hand, or by an action that wflint does not know."""
    if transfers.top.has_unknown_caller or not transfers.is_complete:
        return True
    return any(step is None or _may_upload(facts, step) for step in steps_before(facts, download))


def _may_upload(facts: Facts, step: Step) -> bool:
    if step.uses is None or is_upload(step) or is_download(step):
        return False
    return step_effect(facts, step) > Effect.NONE or (step.uses.is_local and facts.calls.action(step) is None)


def waits_by_hand(facts: Facts, download: Transfer) -> bool:
    """Whether a step before it seems to wait for another job, in place of `needs`."""
    words = table("artifacts")["waiting_words"]
    texts = (
        f"{step.action_name} {step.title} {step.run.text if step.run else ''}"
        for step in steps_before(facts, download)
        if step
    )
    return any(not set(name_tokens(text)).isdisjoint(words) for text in texts)


def likely_source(transfers: Transfers, download: Transfer) -> Transfer | None:
    """An upload with nearly the name that is asked for, and that no other download takes."""
    names = {upload.shown: upload for upload in transfers.uploads if not is_taken(transfers, upload)}
    return names.get(nearest(download.shown, names) or "")


def is_taken(transfers: Transfers, upload: Transfer) -> bool:
    return any(
        download.may_take(upload) for download in transfers.downloads if download.run.step is not upload.run.step
    )


def missing_pattern(facts: Facts, transfers: Transfers, upload: Transfer) -> tuple[Transfer, Transfer] | None:
    """A later download whose pattern takes another upload of the same kind but not this one, and that other upload."""
    stem, path = name_tokens(upload.shown)[:1], upload.run.step.inputs.get("path")
    patterns = {
        each.run.site: each for each in transfers.downloads if each.pattern and name_tokens(each.shown)[:1] == stem
    }
    if path is None or not stem or not patterns or is_taken(transfers, upload):
        return None
    for download in (each for each in patterns.values() if precedes(facts, upload, each)):
        for other in transfers.sources(download):
            step = other.run.step
            is_alike = (
                "path" in step.inputs and step.inputs["path"].text == path.text and step.job is not upload.run.step.job
            )
            # Where its own job has an upload that is taken, this one is something else.
            own = (each for each in transfers.sources(download) if each.run.job_run is upload.run.job_run)
            if is_alike and not any(own) and name_tokens(other.shown)[:1] == stem:
                return download, other
    return None
