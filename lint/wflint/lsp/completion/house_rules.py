"""What the expressions of a house rule can read."""

import re

from wflint.engine.house.evaluation import QUANTIFIERS
from wflint.engine.house.properties import FUNCTIONS, KINDS, PROPERTIES, contexts_for, event_names, property_at
from wflint.lsp.completion.offer import Offer, offers
from wflint.static.typecheck.types import Type, shape


class HouseExpressions:
    """`source` is the expression so far. A message may also read what the quantifiers of `require` bind."""

    def __init__(self, kind: str, source: str, require: str = "") -> None:
        self._names = contexts_for(kind if kind in KINDS else KINDS[-1])
        for listed in [*_quantified(source, only_open=True), *_quantified(require, only_open=False)]:
            found = PROPERTIES.get(listed)
            self._names += contexts_for(found.item_kind) if found and found.item_kind else ["item"]

    def names(self) -> list[Offer]:
        functions = [Offer(each.partition("(")[0], "function", each, about) for each, about in FUNCTIONS.items()]
        return [*offers(self._names, "module", "context"), *functions, *offers(["true", "false", "null"])]

    def members(self, chain: str) -> list[Offer]:
        path = self._path(chain)
        prefix = ".".join(path) + "."
        below = ((name.removeprefix(prefix), each) for name, each in PROPERTIES.items() if name.startswith(prefix))
        found = [Offer(name, "field", each.type, each.meaning) for name, each in below if "." not in name]
        if (whole := PROPERTIES.get(prefix[:-1])) and whole.key_names:
            found += offers(whole.key_names(), "field")
        return found + offers(shaped.members if (shaped := _shaped(path)) else (), "field")

    def texts(self, chain: str) -> list[Offer]:
        path = self._path(chain)
        if path == ("github", "event_name"):
            return offers((name for name in event_names() if name != "workflow_call"), "event")
        if found := property_at(path):
            names = found[0].key_names if found[0].type == "mapping" and found[1] == len(path) else found[0].choices
            return offers(names() if names else (), "enummember")
        return offers(shaped.values if (shaped := _shaped(path)) else (), "enummember")

    def _path(self, chain: str) -> tuple[str, ...]:
        """In lower case, with `job.steps.*` read as `step`. Empty if it cannot be read here."""
        path = tuple(re.findall(r"[\w*-]+", chain.lower()))
        if not path or path[0] not in self._names:
            return ()
        while (found := property_at(path)) and found[0].item_kind and len(path) > found[1]:
            path = (found[0].item_kind, *path[found[1] + 1 :])
        return path


def _shaped(path: tuple[str, ...]) -> Type | None:
    found = shape(path[0]) if path[:1] in (("github",), ("runner",)) else None
    for name in path[1:]:
        found = found.members.get(name) if found else None
    return found


def _quantified(source: str, only_open: bool) -> list[str]:
    """The lists that `all`, `any` and `count` go through."""
    bare, found = re.sub(r"'[^']*(?:'|$)", "", source.lower()), []
    for call in re.finditer(rf"\b(?:{'|'.join(QUANTIFIERS)})\(\s*([^,()]*)(?:\([^()]*\))?\s*,", bare):
        rest = bare[call.end() :]
        closings = (rest[: each.end()] for each in re.finditer(r"\)", rest))
        if not only_open or all(text.count(")") <= text.count("(") for text in closings):
            found.append(call[1].strip())
    return found
