"""A Dockerfile as its stages and their instructions. Nothing in it is expanded or run here."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from wflint.project.project import Project, analysis
from wflint.source.file import SourceFile, Span
from wflint.source.grammars import parser_for

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_STAGES = 256
_WORD = r"""(?>(?:\\.|"(?>(?:[^"\\]++|\\.)*)"|'[^']*+'|\S)+)"""
_GLUE = "\x01"  # stands for a line break in the middle of a word
_WITHOUT_BEARING = "CMD ENTRYPOINT EXPOSE HEALTHCHECK LABEL MAINTAINER SHELL STOPSIGNAL USER VOLUME WORKDIR"


class Token(NamedTuple):
    text: str
    span: Span


class Instruction(NamedTuple):
    """`words` follow the `flags`. `code` is where they are written, with any here-documents."""

    keyword: str
    flags: list[Token]
    words: list[Token]
    code: Span

    def flag(self, name: str) -> list[Token]:
        """The values that are given to `--name`."""
        start = f"--{name}="
        return [Token(text[len(start) :], span) for text, span in self.flags if text.startswith(start)]

    @property
    def mounts(self) -> list[tuple[dict[str, str], Span]]:
        """The fields of each `--mount`."""
        return [(fields(text), span) for text, span in self.flag("mount")]

    @property
    def assignments(self) -> list[tuple[Token, str | None]]:
        """Each name that an `ARG` or `ENV` declares, with the value that is written for it."""
        if self.keyword == "ENV" and self.words and "=" not in self.words[0].text:
            return [(self.words[0], " ".join(word.text for word in self.words[1:]))]
        pairs = ((word.text.partition("="), word.span) for word in self.words if self.keyword in ("ARG", "ENV"))
        return [
            (Token(name, span._replace(end=span.start + len(name))), value if equals else None)
            for (name, equals, value), span in pairs
        ]


class Stage(NamedTuple):
    base: Token
    name: Token | None
    instructions: list[Instruction]


class Dockerfile(NamedTuple):
    """`preamble` comes before the first `FROM`. With `has_triggers`, `ONBUILD` may add instructions to a stage."""

    file: SourceFile
    preamble: list[Instruction]
    stages: list[Stage]
    has_triggers: bool

    @property
    def instructions(self) -> list[Instruction]:
        return [*self.preamble, *(each for stage in self.stages for each in stage.instructions)]

    def declared(self, keyword: str) -> dict[str, Span]:
        """The names of all its `ARG` or `ENV` instructions."""
        found = (name for each in self.instructions if each.keyword == keyword for name, _ in each.assignments)
        return dict(found)

    def stage_named(self, name: str) -> int | None:
        wanted = name.lower()
        found = [at for at, each in enumerate(self.stages) if each.name and each.name.text.lower() == wanted]
        return found[-1] if found else None


def fields(text: str) -> dict[str, str]:
    """Of a list such as `type=secret,id=token,required`."""
    pairs = (each.partition("=") for each in re.sub("[\"']", "", text).split(","))
    return {key.strip().lower(): value.strip() if equals else "true" for key, equals, value in pairs}


@analysis
def dockerfile(project: Project, file: SourceFile) -> Dockerfile | None:
    return parse_dockerfile(file)


def parse_dockerfile(file: SourceFile) -> Dockerfile | None:
    """None where the grammar fails, or the file asks for a frontend that reads another language."""
    header = re.match(r"(?:[ \t]*#[ \t]*\w+[ \t]*=.*\n)*", file.text)
    directives = dict(re.findall(r"(\w+)[ \t]*=[ \t]*(\S+)", header[0].lower() if header else ""))
    if "docker/dockerfile" not in directives.get("syntax", "docker/dockerfile"):
        return None
    lines = list(_logical_lines(file.text, "`" if directives.get("escape") == "`" else "\\"))
    root = parser_for("dockerfile").parse("".join(_masked(line.text) + "\n" for line in lines).encode()).root_node
    if root.has_error:
        return None
    preamble: list[Instruction] = []
    stages: list[Stage] = []
    for node in (each for each in root.named_children if each.type != "comment"):
        found = _instruction(file, lines[node.start_point[0]], node)
        if found.keyword == "FROM":
            stages.append(Stage(found.words[0], found.words[1] if found.words[1:] else None, []))
        else:
            (stages[-1].instructions if stages else preamble).append(found)
    has_triggers = any(
        "onbuild" in text.lower() for text in (*(e.text[:80] for e in lines), *(e.base.text for e in stages))
    )
    return Dockerfile(file, preamble, stages, has_triggers) if 0 < len(stages) <= MAX_STAGES else None


class _Line(NamedTuple):
    """One instruction on one line, as long as it is in the file. `end` lies past its here-documents."""

    text: str
    start: int
    end: int


def _logical_lines(text: str, escape: str) -> Iterator[_Line]:
    continuation = rf"{re.escape(escape)}[ \t\r]*+\n(?>(?:[ \t\r]*+(?:#.*+)?\n)*)"
    instruction, at = re.compile(rf"(?>(?:\s|#.*+)*)((?>(?:{continuation}|.)*))"), 0
    while (match := instruction.match(text, at)) and match[1]:
        line = re.sub(continuation, lambda gap: _GLUE * len(gap[0]), match[1])
        line = re.sub(rf"(?<=\s){_GLUE}++|(?<!{_GLUE}){_GLUE}++(?!\S)", lambda gap: " " * len(gap[0]), line)
        at = match.end()
        for word in re.findall(_WORD, line) if "<<" in line else ():
            if opening := re.fullmatch(r"""\d*<<-?(["']?)([^<"']+)\1""", word):
                closing = re.compile(rf"(?m)^\t*+{re.escape(opening[2])}\r?$").search(text, at)
                if closing is None:
                    yield _Line("?", at, at)
                    return
                at = closing.end()
        yield _Line(line, match.start(1), at)


def _masked(line: str) -> str:
    """With plain words of the same length, as the grammar misreads much: JSON lists, bare flags, several `ARG`s."""
    keyword = re.split(r"\s", line, maxsplit=1)[0]
    name, rest = keyword.upper(), line[len(keyword) :]
    if name == "ONBUILD" or name in _WITHOUT_BEARING.split():
        return "#"
    if name in ("ARG", "ENV"):
        return f"{name} x=x"
    if name not in ("FROM", "RUN", "COPY", "ADD") or len(name) != len(keyword):
        return "?"
    pieces, at, has_flags = [name], 0, True
    for word in re.finditer(_WORD, rest):
        size = len(word[0])
        has_flags = has_flags and word[0].startswith("--") and size > 4
        plain = (
            "--x=".ljust(size, "x") if has_flags else "AS" if name == "FROM" and word[0].upper() == "AS" else "x" * size
        )
        pieces += [" " * (word.start() - at), plain]
        at = word.end()
        if name == "RUN" and not has_flags:
            break
    is_list = name != "RUN" and re.search(r'\s\[\s*"', rest) is not None
    return "".join(pieces) + " x" * is_list


def _instruction(file: SourceFile, line: _Line, node: "Node") -> Instruction:
    def token(start: int, end: int) -> Token:
        return Token(line.text[start:end].replace(_GLUE, ""), Span(file, line.start + start, line.start + end))

    keyword = node.type.removesuffix("_instruction").upper()
    # The grammar takes the blanks before a word into its node.
    parts = [(each.type, each.end_point[1], len((each.text or b"").strip())) for each in node.named_children]
    flags = [token(end - size, end) for kind, end, size in parts if kind == "param"]
    start = flags[-1].span.end - line.start if flags else len(keyword)
    if keyword in ("COPY", "ADD") and line.text[start:].lstrip().startswith("[") and '"' in line.text:
        words = [token(*each.span(1)) for each in re.compile(r'"([^"]*)"').finditer(line.text, start)]
    elif keyword in ("ARG", "ENV"):
        words = [token(*each.span()) for each in re.compile(_WORD).finditer(line.text, start)]
    else:
        words = [token(end - size, end) for kind, end, size in parts if kind in ("path", "image_spec", "image_alias")]
    return Instruction(keyword, flags, words, Span(file, line.start + start, line.end))
