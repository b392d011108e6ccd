"""The keys and values that the config takes at one place."""

from wflint.api import Severity
from wflint.effects.dry_run import DryRun
from wflint.engine import manual, registry
from wflint.engine.house.compiling import KEYS
from wflint.engine.house.properties import KINDS
from wflint.lsp.assist.config_names import names_rules, rules_of, schema_at
from wflint.lsp.assist.cursor import Cursor
from wflint.lsp.completion import repository_names
from wflint.lsp.completion.house_rules import HouseExpressions
from wflint.lsp.completion.offer import Offer, not_listed, offers, schema_keys
from wflint.model.schema_places import node_at
from wflint.source.nodes import Document, Mapping, Scalar, entries

_RULE_CHOICES = {"for": KINDS, "severity": [each.value for each in Severity], "proof": ["true", "false"]}


class ConfigPlace:
    def __init__(self, dry_run: DryRun, document: Document, cursor: Cursor) -> None:
        self._dry_run = dry_run
        self._document = document
        self._cursor = cursor
        self._path = path = cursor.path
        self._node = node_at(document.root, path)
        self._rule_key = path[2] if len(path) == 3 and path[0] == "rules" else None
        self.has_keys = isinstance(self._node, Mapping)
        self.is_condition = self._rule_key in ("where", "require")

    def expressions(self) -> HouseExpressions | None:
        if self.is_condition:
            return HouseExpressions(self._of_rule("for"), self._cursor.typed)
        if self._rule_key in ("message", "help"):
            return HouseExpressions(self._of_rule("for"), self._cursor.typed, self._of_rule("require"))
        return None

    def _of_rule(self, key: str) -> str:
        node = node_at(self._document.root, (*self._path[:2], key))
        return node.text.lower() if isinstance(node, Scalar) else ""

    def keys(self, replaced: str) -> list[Offer]:
        match self._path:
            case ("severity",):
                found = self._rules()
            case ("runners",):
                used = [each for flag in (False, True) for each in repository_names.labels(self._dry_run, None, flag)]
                found = [each for each in used if "GitHub-hosted" not in each.detail]
            case ("rules", _):
                found = [Offer(name, "property", "", meaning) for name, meaning in KEYS.items()]
            case ("rules", _, "examples"):
                found = offers(["bad", "good"], "property")
            case _:
                return schema_keys(schema_at(self._document, self._path, replaced))
        written = {entry.key.text for entry in entries(self._node)} - {replaced}
        return [each for each in found if each.label not in written]

    def values(self, typed: str, replaced: str) -> list[Offer]:
        if self._rule_key:
            found = offers(_RULE_CHOICES.get(str(self._rule_key), ()), "enummember")
        elif names_rules(self._path):
            found = offers(registry.PROFILES if self._path[0] == "select" else (), "enummember", "profile")
            found += self._rules()
        else:
            found = offers(schema_at(self._document, self._path).values, "enummember")
        return not_listed(found, node_at(self._document.root, self._path[:-1]), replaced)

    def _rules(self) -> list[Offer]:
        rules = rules_of(self._dry_run, self._document).all
        unfinished = [entry.key.text for entry in entries(node_at(self._document.root, ("rules",)))]
        areas = dict.fromkeys(id.partition("/")[0] for id in (*rules, *unfinished))
        pages = [Offer(id, "value", manual.page(rule).summary) for id, rule in rules.items()]
        return offers(areas, "module", "area") + pages + offers(unfinished, "value", "house rule")
