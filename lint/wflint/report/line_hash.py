"""Code scanning's `primaryLocationLineHash`, which is the only fingerprint that it reads."""

import re
from array import array
from collections import Counter

_WINDOW = 100


class LineHashes:
    def __init__(self, data: bytes) -> None:
        text = re.sub(r"\r\n?", "\n", re.sub("[ \t]", "", data.decode("utf-8", "replace")))
        units = array("H", text.encode("utf-16")[2:])
        starts = [0, *(at + 1 for at, unit in enumerate(units) if unit == 10)]
        units.extend([65535] + [0] * _WINDOW)
        seen: Counter[bytes] = Counter()
        self._lines = []
        for start in starts:
            window = units[start : start + _WINDOW]
            seen[window.tobytes()] += 1
            self._lines.append((window, seen[window.tobytes()]))

    def of(self, line: int) -> str | None:
        if line > len(self._lines):
            return None
        window, count = self._lines[line - 1]
        value = 0
        for unit in window:
            value = (value * 37 + unit) % 2**64
        return f"{value:x}:{count}"
