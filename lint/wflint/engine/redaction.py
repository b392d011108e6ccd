"""Keep credentials that are written in a file out of every output."""

import re

from wflint.source.nodes import Document

_TOKEN = re.compile(r"\b(?:gh[pousr]_|github_pat_)\w{20,}")


class Redactor:
    def __init__(self, documents: list[Document]) -> None:
        self._values = sorted({value for each in documents for value in _TOKEN.findall(each.file.text)})

    def mask(self, text: str) -> str:
        """`text` with each credential starred out. Its length is kept, so columns stay right."""
        for value in self._values:
            text = text.replace(value, "*" * len(value))
        return text
