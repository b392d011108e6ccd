"""Honour what a repository has already told actionlint and zizmor."""

import re
from collections.abc import Iterator
from typing import Any

from wflint.api import Definition, Span
from wflint.catalog.zizmor import zizmor
from wflint.engine.diagnostic import display_path
from wflint.project.repository import Repository
from wflint.project.suppressions import Coverage
from wflint.source.loader import load
from wflint.source.nodes import Document, Node, Scalar, Sequence, entries, items

_ACTIONLINT_FILES = (".github/actionlint.yaml", ".github/actionlint.yml")
_ZIZMOR_FILES = (".github/zizmor.yml", ".github/zizmor.yaml", "zizmor.yml", "zizmor.yaml")


def _texts(node: Node | None) -> list[str]:
    return [item.text for item in items(node) if isinstance(item, Scalar)]


def _equivalents(audit: str) -> list[str]:
    return zizmor()["audits"].get(audit, [])


class PeerConfig:
    """`values` are under our config's key names, and give way to our own config. `places` has their keys.

    `disabled` has our rules for each audit that is switched off, with the place that does so.
    """

    def __init__(self, repository: Repository | None) -> None:
        self.documents: list[Document] = []
        self.places: dict[str, list[Span]] = {}
        self.values: dict[str, Any] = {}
        self.notices: list[str] = []
        self.disabled: list[tuple[Span, list[str]]] = []
        self._ignored: dict[str, list[tuple[Span, int | None, str]]] = {}  # by file name: place, line and audit
        if actionlint := self._root(repository, _ACTIONLINT_FILES):
            self._read_actionlint(actionlint)
        if zizmor := self._root(repository, _ZIZMOR_FILES):
            self._read_zizmor(zizmor)

    def _root(self, repository: Repository | None, names: tuple[str, ...]) -> Node | None:
        file = next(filter(None, map(repository.read, names)), None) if repository else None
        if file is None:
            return None
        self.documents.append(load(file))
        return self.documents[-1].root

    def _note_place(self, key: str, parent: Node | None, name: str) -> None:
        if entry := parent and parent.entry(name):
            self.places[key] = [entry.key.span]

    def _read_actionlint(self, root: Node) -> None:
        self._note_place("known-labels", root, "self-hosted-runner")
        self._note_place("variables", root, "config-variables")
        self.values["known-labels"] = _texts(root.get("self-hosted-runner", "labels"))
        if isinstance(variables := root.get("config-variables"), Sequence):
            self.values["variables"] = _texts(variables)
        if any(_texts(path.value.get("ignore")) for path in entries(root.get("paths"))):
            self.notices.append(
                f"{display_path(root.file.path)}: its `ignore` patterns match actionlint's messages and do not carry"
                " over; `per-file-ignores` in `.github/wflint.yml` does the same by rule"
            )

    def _read_zizmor(self, root: Node) -> None:
        for audit, settings, _ in entries(root.get("rules")):
            if isinstance(disable := settings.get("disable"), Scalar) and disable.value is True:
                self.disabled.append((audit.span, _equivalents(audit.text)))
            for place in (item for item in items(settings.get("ignore")) if isinstance(item, Scalar)):
                name, _, position = place.text.partition(":")
                line = position.partition(":")[0]
                self._ignored.setdefault(name, []).append(
                    (place.span, int(line) if re.fullmatch("[0-9]{1,9}", line) else None, audit.text)
                )
        policies = entries(root.get("rules", "unpinned-uses", "config", "policies"))
        trusted = [key.text for key, policy, _ in policies if isinstance(policy, Scalar) and policy.text != "hash-pin"]
        self._note_place("trusted-actions", root.get("rules", "unpinned-uses", "config"), "policies")
        self._note_place("allowed-actions", root.get("rules", "forbidden-uses", "config"), "allow")
        self._note_place("forbidden-actions", root.get("rules", "forbidden-uses", "config"), "deny")
        lists = {
            "trusted-actions": trusted,
            "allowed-actions": _texts(root.get("rules", "forbidden-uses", "config", "allow")),
            "forbidden-actions": _texts(root.get("rules", "forbidden-uses", "config", "deny")),
        }
        for key, patterns in lists.items():
            if patterns:
                # To zizmor, `owner/name/*` includes the repository's root.
                self.values[key] = patterns + [each.removesuffix("/*") for each in patterns if each.count("/") == 2]

    def ignores(self, definition: Definition, needs_reasons: bool) -> Iterator[tuple[Span, Span, list[str]]]:
        """What zizmor's config and comments exempt in a file: where they say so, the text, and our equivalent rules."""
        file = definition.file
        places = list(self._ignored.get(file.path.name, ()))
        if "zizmor:" in file.text:
            for comment in re.finditer(r"# zizmor: ignore\[([^\]\r\n]*)\](?=([^\r\n]*))", file.text):
                if not needs_reasons or any(map(str.isalnum, comment[2])):
                    span = Span(file, *comment.span())
                    places += [(span, span.line, audit.strip()) for audit in comment[1].split(",")]
        coverage = Coverage(definition.document) if places else None
        for said, line, audit in places:
            if line is None or coverage is None:
                yield said, Span(file, 0, len(file.text)), _equivalents(audit)
            elif 0 < line <= len(file.line_starts):
                covered = coverage.of(file.line_span(line))
                # zizmor's findings take in the whole step, so its comment may stand on any line of it.
                steps = (step.node.span for step in definition.steps if step.node.span.overlaps(file.line_span(line)))
                yield said, next(steps, covered), _equivalents(audit)
