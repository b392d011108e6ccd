"""Show the text of a file in Markdown: as text, at a readable length, and without the credentials in it."""

import re
from collections.abc import Iterable

from wflint.effects.dry_run import DryRun
from wflint.engine.redaction import Redactor, without_credentials
from wflint.expr.values import Value
from wflint.project.project import Project, analysis
from wflint.project.repository import WORKFLOWS
from wflint.report.inert import inert
from wflint.report.markdown_format import prose
from wflint.scenarios.contexts import Path, Place
from wflint.scenarios.passing import secret_value
from wflint.source.file import SourceFile, Span
from wflint.source.nodes import Document

_MAX_MASKED = 2000  # characters; far more than are shown


class Writer:
    """`documents` are those that the dry run has not read itself, such as a mended file."""

    def __init__(self, dry_run: DryRun, file: SourceFile, *documents: Document) -> None:
        self.dry_run = dry_run
        self._file = file
        self._own = documents
        self._redactors: dict[int, Redactor] = {}

    def mask(self, text: str) -> str:
        """Working out a value may read more files, whose credentials then count too."""
        documents = [*self.dry_run.documents, *self._own]
        if len(documents) not in self._redactors:
            self._redactors[len(documents)] = _redactor(self.dry_run, tuple(dict.fromkeys(documents)))
        return without_credentials(self._redactors[len(documents)].mask(text[:_MAX_MASKED]))

    def line(self, text: str, limit: int = 100) -> str:
        """As plain text."""
        flat = inert(re.sub(r"\s*[\r\n]\s*", " ", self.mask(text).strip()))
        return flat if len(flat) <= limit else flat[: limit - 3] + "..."

    def code(self, text: str, limit: int = 100) -> str:
        flat = self.line(self.mask(text).replace("\n", "\\n"), limit) or " "
        fence = "`" * (1 + max(map(len, re.findall("`+", flat)), default=0))
        return f"{fence} {flat} {fence}" if "`" in flat else f"`{flat}`"

    def codes(self, texts: Iterable[str], joiner: str = "and", limit: int = 5) -> str:
        distinct = list(dict.fromkeys(texts))
        return series([self.code(text) for text in distinct[:limit]], joiner, len(distinct))

    def prose(self, text: str, limit: int = 400) -> str:
        """It starts no heading or list, wherever it stands."""
        return re.sub(r"^(\d*)([-+#=]|[.)](?=\s))(?!\d)", r"\1\\\2", prose(self.line(text, limit), limit))

    def places(self, spans: Iterable[Span], limit: int = 3) -> str:
        """Such as `lines 4 and 7`. Those in other files come last, with the file's name."""
        found = sorted({(span.file.path != self._file.path, self.file_name(span.file), span.line) for span in spans})
        shown = [self.code(f"{name}:{line}") if is_far else str(line) for is_far, name, line in found[:limit]]
        near = sum(not is_far for is_far, _, _ in found)
        return ("" if not near else "line " if near == 1 else "lines ") + series(shown, total=len(found))

    def file_name(self, file: SourceFile) -> str:
        return self.dry_run.repository.relative(file.path).removeprefix(f"{WORKFLOWS}/")


@analysis
def _redactor(_: Project, documents: tuple[Document, ...]) -> Redactor:
    return Redactor(list(documents))


def series(shown: list[str], joiner: str = "and", total: int = 0) -> str:
    """`a, b and c`, where `total` counts those that are not shown too."""
    shown = [*shown, f"{total - len(shown):,} more"] if total > len(shown) else shown
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def bullets(lines: list[str], total: int = 0) -> str:
    more = [f"and {total - len(lines):,} more"] if total > len(lines) else []
    return "\n".join(f"- {line}" for line in [*lines, *more])


def paragraphs(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


class _Discreet(DryRun):
    """A dry run that does not know a secret even where a caller writes it out."""

    def read(self, place: Place, context: str, names: Path) -> tuple[Value, int]:
        value, used = super().read(place, context, names)
        is_hidden = context == "secrets" and names and value.text != "" and value.display != "?"
        return secret_value(names[0].lower()) if is_hidden else value, used


@analysis
def discreet(dry_run: DryRun) -> DryRun:
    """The dry run whose values may be shown. It is the same one unless some call passes other text as a secret."""
    workflows = dry_run.repository.mentioning(f"{WORKFLOWS}/")
    passed = (text for each in workflows for job in each.all_jobs for text in job.secrets.values())
    if all(any(read.node is text.tree for read in text.reads("secrets")) for text in passed):
        return dry_run
    return _Discreet(dry_run.repository, dry_run.settings)
