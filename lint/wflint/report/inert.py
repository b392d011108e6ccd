"""Make text from a linted file harmless in a terminal and in a job's log."""

import re

# Control characters, line separators, and the marks that reorder text on screen.
_ACTIVE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line of the same length. The runner obeys `##[` anywhere in a line, and `::` at its start."""
    text = _ACTIVE.sub("\ufffd", text.replace("\t", " ")).replace("##[", "##\u2045")
    return text.replace("::", ":\u2236", 1) if text.lstrip().startswith("::") else text


def inert_json(text: str) -> str:
    """`##[` can only stand inside a JSON string, where an escape means the same."""
    return text.replace("##[", "##\\u005b")
