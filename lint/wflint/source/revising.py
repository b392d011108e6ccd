"""Make new versions of a file."""

from wflint.source.file import SourceFile


def with_text(file: SourceFile, text: str) -> SourceFile:
    """Another version of a file, to be stored in the same encoding."""
    return SourceFile(file.path, text, file.encoding, file.mark)


def offset_of(file: SourceFile, line: int, column: int) -> int:
    return file.line_starts[line - 1] + column - 1
