"""The globs that actions use: in `hashFiles`, cache and artifact paths, artifact patterns and change filters.

They differ from the filters under `on`: here `?` is one character, and `**` is special only as a whole segment.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import translate
from functools import cached_property, lru_cache
from itertools import takewhile

_MAX_ALTERNATIVES = 64


def is_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


class Glob:
    """`with_descendants`: a pattern that matches a folder matches all that is in it, as in GitHub's toolkit."""

    def __init__(self, pattern: str, with_descendants: bool = True) -> None:
        self.pattern = pattern
        self.segments = [segment for segment in pattern.split("/") if segment not in ("", ".")]
        self.with_descendants = with_descendants

    @cached_property
    def folder(self) -> str:
        """The leading segments that hold no wildcard."""
        return "/".join(takewhile(lambda segment: not is_glob(segment), self.segments))

    @cached_property
    def needles(self) -> list[str]:
        """The texts, past `folder`, that every match contains. The longest come first."""
        rest = "/".join(self.segments)[len(self.folder) :]
        return sorted(filter(None, dict.fromkeys(re.split(r"\[[^/]*\]|[*?/]", rest))), key=len, reverse=True)

    @cached_property
    def _tests(self) -> list[Callable[[str], object] | None]:
        return [
            None
            if text == "**"
            else re.compile(translate(text.replace("[^", "[!"))).match
            if is_glob(text)
            else text.__eq__
            for text in self.segments
        ]

    def matches(self, path: str) -> bool:
        return len(self.segments) in self._places_after(path)

    def select(self, paths: Iterable[str]) -> Iterator[str]:
        """Those that match. Each folder is gone through once, and so is each name that several folders have."""
        folders: dict[str, frozenset[int]] = {}
        verdicts: dict[tuple[frozenset[int], str], bool] = {}
        for path in paths:
            folder, slash, name = path.rpartition("/")
            if (places := folders.get(folder)) is None:
                places = folders[folder] = self._places_after(folder) if slash else self._start
            if places:
                if (verdict := verdicts.get((places, name))) is None:
                    verdict = verdicts[places, name] = len(self.segments) in self._step(places, name)
                if verdict:
                    yield path

    @cached_property
    def _start(self) -> frozenset[int]:
        return self._past_stars({0})

    def _places_after(self, path: str) -> frozenset[int]:
        """Every place in the pattern is tracked at once, so no pattern takes exponential time."""
        places = self._start
        for name in path.split("/"):
            if not (places := self._step(places, name)):
                break
        return places

    def _step(self, places: frozenset[int], name: str) -> frozenset[int]:
        tests = self._tests
        if self.with_descendants and len(tests) in places:
            return places
        ahead = ((at, tests[at]) for at in places if at < len(tests))
        return self._past_stars({at + bool(test) for at, test in ahead if test is None or test(name)})

    def _past_stars(self, places: set[int]) -> frozenset[int]:
        for at in list(places):
            while at < len(self.segments) and self.segments[at] == "**":
                at += 1
                places.add(at)
        return frozenset(places)


@lru_cache(maxsize=1024)
def glob(pattern: str, with_descendants: bool = True) -> Glob:
    return Glob(pattern, with_descendants)


def alternatives(pattern: str) -> list[str] | None:
    """The plain globs that `{a,b}` stands for, as in minimatch. None for negations, ranges and `@(a|b)` groups."""
    if re.search(r"^!|[(|\\]|\{[^{}]*\.\.", pattern):
        return None
    done, pending = [], [pattern]
    while pending:
        text = pending.pop()
        if group := re.search(r"\{([^{},]*,[^{}]*)\}", text):
            pending += [text[: group.start()] + choice + text[group.end() :] for choice in group[1].split(",")]
        else:
            done.append(text)
        if len(done) + len(pending) > _MAX_ALTERNATIVES:
            return None
    return done[::-1]


def pattern_lines(text: str) -> list[str]:
    """The patterns of an input that takes one a line."""
    return [line for written in text.split("\n") if (line := written.strip()) and not line.startswith("#")]
