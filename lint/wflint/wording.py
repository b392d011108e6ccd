"""Small pieces of English that messages share."""

from bisect import bisect_left
from collections.abc import Iterable
from operator import itemgetter

_MAX_COMPARED = 150  # with a misspelt name; among more, only its `_neighbours` are
_NEIGHBOURS = 12  # on each side


def code(text: str, limit: int = 80) -> str:
    """Quote a user's text on one line, cut to a readable length."""
    flat = " ".join(text.split())
    return f"`{flat if len(flat) <= limit else flat[: limit - 3] + '...'}`"


def listing(names: Iterable[str], joiner: str = "and", limit: int = 5) -> str:
    """`a`, `b` and `c`, naming at most `limit` of them."""
    distinct = list(dict.fromkeys(names))
    quoted = [code(name) for name in distinct[:limit]]
    if len(distinct) > limit:
        quoted.append(f"{len(distinct) - limit} more")
    return f" {joiner} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def did_you_mean(guess: str | None, otherwise: str = "") -> str:
    """The help for an unknown name."""
    return f"did you mean {code(guess)}?" if guess else otherwise


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a misspelling of, if any is close."""
    from difflib import get_close_matches

    others = sorted(candidates)
    while name in others:
        others.remove(name)
    # All at once, as there may be thousands.
    joined = "\0".join([each.replace("\0", "") if "\0" in each else each for each in (name[:200], *others)])
    wanted, *loose = joined.lower().replace("_", "-").replace(" ", "-").split("\0")
    spellings = dict(zip(loose, others, strict=True))
    likely = list(spellings) if len(spellings) <= _MAX_COMPARED else _neighbours(wanted, list(spellings))
    if close := get_close_matches(wanted, likely, n=1, cutoff=0.8):
        return spellings[close[0]]
    # Swapped letters in a short word score too low above.
    letters = sorted(wanted)
    return next((spellings[text] for text in likely if len(text) > 2 and sorted(text) == letters), None)


def _neighbours(wanted: str, names: list[str]) -> list[str]:
    """Those that start or end most like it. One slip leaves one of its ends as it was."""
    found: set[str] = set()
    for step in (1, -1):
        turned = itemgetter(slice(None, None, step))
        ordered = sorted(map(turned, names))
        at = bisect_left(ordered, turned(wanted))
        found.update(map(turned, ordered[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]))
    return sorted(found)


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes, 1), 60)
    return " ".join(
        [*([f"{hours:,.0f} h"] if hours else []), *([f"{round(rest, 1):g} min"] if rest or not hours else [])]
    )


def figure(number: float) -> str:
    """Never rounded down to nothing."""
    return f"{number:,.1f}".removesuffix(".0") if number >= 1 or not number else f"{number:.2g}"
