"""One config file, read and checked by itself."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from wflint.api import Rule
from wflint.engine.diagnostic import display_path
from wflint.engine.redaction import Redactor
from wflint.errors import UsageError
from wflint.model.validation import to_data, validate
from wflint.source.file import Problem, SourceFile
from wflint.source.loader import load
from wflint.source.nodes import Entry, Node, Scalar, entries, items

# The loader and the schema word their problems for workflows. GitHub never reads the config.
_ABOUT_GITHUB = r",? (?:so|and|which|but) (?:neither wflint nor )?GitHub [^`]*$"


class Layer:
    """`values` and `root` are empty unless the file has passed the schema. `bases` are the files that it extends."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.document = load(file)
        self.bases: list[Layer] = []
        self.problems = [problem for problem in self.document.problems if problem.kind != "empty"]
        if self.document.root is not None and not self.problems:
            # `compile_rule` knows better what is wrong inside a house rule.
            rules = self.document.root.get("rules")
            found = validate(self.document.root, "config")
            self.problems = [
                each for each in found if not (entries(rules) and rules and rules.span.contains(each.span))
            ]
        self.root: Node | None = None if self.problems else self.document.root
        self.values: dict[str, Any] = dict(to_data(self.root)) if self.root else {}
        self.rules: dict[str, Rule] = {}
        if catalog := self.entry("catalog"):
            from wflint.catalog.private_checks import check_catalog

            self.problems += check_catalog(catalog.value)
        for key, body, _ in self.entries("rules"):
            from wflint.engine.house import compile_rule

            rule, problems = compile_rule(key, body)
            self.problems += problems
            if rule is not None:
                self.rules[rule.id] = rule

    def entry(self, key: str) -> Entry | None:
        return self.root.entry(key) if self.root else None

    def entries(self, key: str) -> list[Entry]:
        """Those of the mapping under a key."""
        return entries(self.root.get(key)) if self.root else []

    def texts(self, key: str) -> list[Scalar]:
        """The items of the list under a key, or its one text."""
        return scalars(self.root.get(key)) if self.root else []

    def selectors(self) -> Iterator[Scalar]:
        """Each place that names a rule or an area, but for `enforce`."""
        yield from (*self.texts("select"), *self.texts("ignore"))
        yield from (name for entry in self.entries("per-file-ignores") for name in scalars(entry.value))
        yield from (entry.key for entry in self.entries("severity"))


def scalars(node: Node | None) -> list[Scalar]:
    return [each for each in (node, *items(node)) if isinstance(each, Scalar)]


def with_bases(tops: Iterable[Layer]) -> list[Layer]:
    """The weakest first. A file that is reached twice counts where it is reached first."""
    ordered: dict[Layer, None] = {}

    def add(layer: Layer) -> None:
        if layer not in ordered:
            for base in layer.bases:
                add(base)
            ordered[layer] = None

    for top in tops:
        add(top)
    return list(ordered)


def problems_of(layers: list[Layer]) -> list[Problem]:
    """Worded for a config, with credentials masked."""
    found = [problem for layer in layers for problem in sorted(layer.problems, key=lambda each: each.span.start)]
    if not found:
        return []
    mask = Redactor([layer.document for layer in layers]).mask
    return [each._replace(message=mask(_for_config(each.message)), help=mask(each.help)) for each in found]


def _for_config(message: str) -> str:
    return "a config has no merge key `<<`" if "no merge key" in message else re.sub(_ABOUT_GITHUB, "", message)


def refuse_broken(layers: list[Layer]) -> None:
    """Raises UsageError, with a line for each problem."""
    if problems := problems_of(layers):
        raise UsageError("\n".join(map(_located, problems)))


def _located(problem: Problem) -> str:
    file = problem.span.file
    line, column = file.position(problem.span.start)
    return f"{display_path(file.path)}:{line}:{column}: " + "; ".join(filter(None, [problem.message, problem.help]))
