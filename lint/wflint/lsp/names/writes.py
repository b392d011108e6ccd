"""The names that code writes to `GITHUB_OUTPUT` and `GITHUB_ENV`."""

import re
from collections.abc import Iterator

from wflint.api import Action, Workflow
from wflint.effects.frames import Frame
from wflint.effects.kinds.runner_files import SetOutput, WriteRunnerFile
from wflint.lsp.names.index import OUTPUT, Index
from wflint.queries.scripts.environment import effects_at, own_site, variants
from wflint.queries.unseen import scripts_named
from wflint.shell.exports import Export
from wflint.source.file import Span

_SETS_OUTPUTS = r"GITHUB_OUTPUT|(?i:set_?(?:github_?)?output)"
COMPUTED = "writes it without spelling out its name"


def add_outputs(index: Index, definition: Workflow | Action) -> None:
    facts = index.facts
    for step in definition.steps if index.is_in(definition.file.text) else ():
        name, site = index.name(OUTPUT, step), own_site(facts, step)
        writes = effects_at(facts, site, SetOutput) if step.id or index.is_in(step.source) else []
        for write in writes:
            if write.name is None:
                # Code in another language has such a write for naming the file, beside those that are understood.
                if write.export.command or write.frame.script:
                    index.block(name, write.span, "writes outputs whose names cannot be told")
            elif write.name.lower() == index.key:
                spans = name_spans(write)
                for span in spans:
                    index.add(name, span, is_definition=True)
                if not spans:
                    index.block(name, write.span, COMPUTED)
        if name in index.mentions:
            followed = {f.text.span.file.text for run in variants(facts, site) for f in run.resolved.frames}
            others = (text for text in scripts_named(facts, step) if text and text not in followed)
            if any(re.search(_SETS_OUTPUTS, text) and index.is_in(text) for text in others):
                index.block(name, step.span, "runs a program that seems to write it too")


def name_spans(write: WriteRunnerFile) -> list[Span]:
    """Where its command spells the name, once for each line that has it. Empty if that cannot be told."""
    frame, export = write.frame, write.export
    name, text = export.name or "", frame.text.text
    pattern = re.compile(rf"""(?:(?<![\w$.{{?&/-])|(?<=\\n)){re.escape(name)}(?==|<<|::|["'`]\s*,)""")
    found = sorted({match.start() for part in _stretches(frame, export) for match in pattern.finditer(text, *part)})
    count = sum(each.name == name and each.start == export.start for each in frame.exports)
    if len(found) > count and frame.exports and sum(each.start == export.start for each in frame.exports) == 1:
        found = found[:1]  # the others are in its value
    spans = [frame.text.scalar.span_of(start, start + len(name)) for start in found]
    return spans if len(spans) == count and all(span.text == name for span in spans) else []


def _stretches(frame: Frame, export: Export) -> Iterator[tuple[int, int]]:
    """The parts of the code in which the line that is written may stand."""
    if export.command is None:
        yield frame.text.text.rfind("\n", 0, export.start) + 1, export.end
        return
    for command in (export.command, *export.command.piped_from):
        words = [*command.words, *filter(None, [command.fed_text])]
        yield from ((word.start, word.end) for word in words)
