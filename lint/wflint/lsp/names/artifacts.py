"""The names of artifacts. An upload is tied to each download that may take it."""

from wflint.api import Step, Text
from wflint.effects.kinds.transfers import Download, Upload, listed_for
from wflint.effects.resolver import as_written
from wflint.lsp.names.index import ARTIFACT, Index, Name
from wflint.project.globs import alternatives, glob
from wflint.queries.artifacts.transfers import Transfer
from wflint.queries.scripts.environment import effects_at, own_site


def written_names(step: Step) -> list[Text]:
    """The inputs by which a step names the artifacts that it uploads or downloads."""
    listed = filter(None, (listed_for(step, Upload), listed_for(step, Download)))
    keys = (key for each in listed for part in ("name", "pattern") for key in each.get(part, "").split("|"))
    return [step.inputs[key] for key in keys if key in step.inputs]


def add_artifacts(index: Index) -> None:
    facts = index.facts
    steps = [step for definition in index.files for step in definition.steps]
    anywhere = index.name(ARTIFACT, None)
    for step in steps:
        uploads = [each for run in Transfer.uploads(step, facts) for each in run]
        for upload in uploads:
            _add(index, upload, is_definition=True)
        for download in Transfer.downloads(step, facts):
            _add_download(index, download)
        for text in written_names(step):
            if text.text.lower() == index.key:
                _add_written(index, step, text)
    names = [name for name in index.mentions if name.kind == ARTIFACT and name.key == index.key]
    for name in names if anywhere in index.mentions else ():
        index.tie(anywhere, name)
    for step in steps:
        for text in _naming_artifacts(step):
            for span in index.in_plain_text(text):
                for name in names:
                    index.block(name, span, "seems to name the artifact too")


def _add_written(index: Index, step: Step, text: Text) -> None:
    """Also for a step that no scenario runs. A download from another run may take any upload of its name."""
    facts = index.facts
    downloads = effects_at(facts, own_site(facts, step), Download)
    is_foreign = any(not each.is_of_own_run for each in downloads)
    scope = None if is_foreign else step.job.action or step.job.workflow
    index.add(index.name(ARTIFACT, scope), text.span, is_definition=listed_for(step, Upload) is not None)


def _name(transfer: Transfer) -> Name:
    return Name(ARTIFACT, transfer.whole.top.workflow, transfer.wanted.lower())


def _add(index: Index, transfer: Transfer, is_definition: bool) -> None:
    name, texts = _name(transfer), written_names(transfer.run.step)
    for text in texts:
        index.add(name, text.span, is_definition)
        if text.expressions:
            index.block(name, text.span, "computes the artifact's name")
    if not texts:
        index.block(name, transfer.span, "has it as its default name")


def _add_download(index: Index, download: Transfer) -> None:
    sources = download.whole.sources(download)
    if download.name is not None or download.pattern is not None:
        _add(index, download, is_definition=False)
    choices = alternatives(download.pattern.text or "") if download.pattern else None
    if any(glob(each, False).matches(index.word) for each in choices or ()):
        index.add(index.name(ARTIFACT, download.whole.top.workflow), download.span)
    for upload in sources:
        if download.name is not None or download.pattern is not None:
            index.tie(_name(download), _name(upload))
        if download.pattern is not None:
            index.block(_name(upload), download.span, "takes it by a pattern")
        elif download.name is None and isinstance(download.effect, Download) and download.effect.nests(len(sources)):
            index.block(_name(upload), download.span, "unpacks it into a folder of its name")


def _naming_artifacts(step: Step) -> list[Text]:
    """The texts of other steps that may name one, as for `gh run download` or an action that deletes it."""
    if Transfer.only(step):
        return []
    code = [frame.text for frame in as_written(step).frames]
    found = [text for text in code if "artifact" in text.text.lower() or "run download" in text.text]
    return found + [text for key, text in step.inputs.items() if "artifact" in key + step.action_name]
