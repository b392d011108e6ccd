"""The keys and values that the config takes at one place."""

from wflint.effects.dry_run import DryRun
from wflint.engine import manual, registry
from wflint.lsp.assist.config_names import names_rules
from wflint.lsp.completion import repository_names
from wflint.lsp.completion.offer import Expressions, Offer, not_listed, offers, schema_keys
from wflint.model.schema_places import SchemaPlace, node_at
from wflint.source.nodes import Document, KeyPath, Mapping, entries


class ConfigPlace:
    def __init__(self, dry_run: DryRun, document: Document, path: KeyPath) -> None:
        self._dry_run = dry_run
        self._root = document.root
        self._path = path
        self._node = node_at(document.root, path)
        self.has_keys = isinstance(self._node, Mapping)
        self.is_condition = False

    def expressions(self) -> Expressions | None:
        return None

    def keys(self, replaced: str) -> list[Offer]:
        if self._path == ("severity",):
            found = self._rules()
        elif self._path == ("runners",):
            used = [*repository_names.labels(self._dry_run), *repository_names.labels(self._dry_run, of_groups=True)]
            found = [each for each in used if "GitHub-hosted" not in each.detail]
        else:
            return schema_keys(SchemaPlace("config", self._root, self._path, replaced))
        written = {entry.key.text for entry in entries(self._node)} - {replaced}
        return [each for each in found if each.label not in written]

    def values(self, typed: str, replaced: str) -> list[Offer]:
        if not names_rules(self._path):
            return offers(SchemaPlace("config", self._root, self._path).values, "enummember")
        profiles = offers(registry.PROFILES, "enummember", "profile") if self._path[0] == "select" else []
        return not_listed(profiles + self._rules(), node_at(self._root, self._path[:-1]), replaced)

    def _rules(self) -> list[Offer]:
        own = [entry.key.text for entry in entries(self._root.get("rules") if self._root else None)]
        areas = dict.fromkeys([*registry.AREAS, *(id.partition("/")[0] for id in own)])
        rules = [Offer(id, "value", manual.page(rule).summary) for id, rule in registry.all_rules().items()]
        return offers(areas, "module", "area") + offers(own, "value", "house rule") + rules
