"""Find the mistakes in a house rule's expressions when the config is read."""

import re
import warnings
from collections.abc import Collection, Iterator

from wflint.api import Problem, Text, Value, code, listing, nearest
from wflint.catalog import github
from wflint.engine.house import commands
from wflint.engine.house.evaluation import QUANTIFIERS
from wflint.engine.house.properties import (
    FUNCTIONS,
    KINDS,
    PROPERTIES,
    Property,
    contexts_for,
    event_names,
    property_at,
)
from wflint.expr.functions import PURE_FUNCTIONS, EvaluationError, accepts, parse_json
from wflint.expr.parser import ExpressionError
from wflint.expr.syntax import Call, Comparison, Expr, Literal, Reference, reference
from wflint.source.scalars import parse_number
from wflint.wording import did_you_mean, plural

_SIGNATURES = {signature.partition("(")[0].lower(): signature for signature in FUNCTIONS}
_OWN_ARITY = {"all": (2,), "any": (2,), "count": (1, 2), "matches": (2,)}
_ELSEWHERE = {"secrets": "job.secrets", "event": "github.event_name", "gpu": "job.accelerator"}
_SYNONYMS = {"inputs": "with", "input": "with", "arguments": "args", "argv": "args", "flags": "options", "text": "line",
             "triggers": "events", "token": "permissions", "version": "ref", "condition": "if", "file": "path",
             "executable": "program", "runner": "runs-on", "variables": "env"}  # fmt: skip
_SHAPED = ("github", "runner")
_MAX_LOOPS = 4  # from a workflow's jobs down to a command's arguments
# A repeated group whose only needed part repeats too, as `(a+)+` or `(\w+\s*)*`, can match a text in countless ways.
_ATOM = r"(?:\\.|\[(?:\\.|[^\]\\])+\]|[^\\()\[|*+?{])"
_ENDLESS = rf"(?<!\\)\((?:\?:)?(?:{_ATOM}[*?])*{_ATOM}[*+](?:{_ATOM}[*?])*\)[*+](?!\+)"


class Vetter:
    """`bound` gathers the names that `all` and `any` bring in, which a message may then use."""

    def __init__(self, text: Text, kind: str) -> None:
        self._text = text
        self._kind = kind
        self.bound: set[str] = set()
        self._loops: list[Expr] = []  # the lists whose items are being tested

    def problems(self, extra: Collection[str] = ()) -> Iterator[Problem]:
        for embedded in self._text.expressions:
            if error := embedded.error:
                yield Problem("house-rule", self._text.span_of(error), error.message, self._help_for(error))
            elif embedded.tree:
                yield from self._node(embedded.tree, {*contexts_for(self._kind), *extra})

    def _help_for(self, error: ExpressionError) -> str:
        """The parser's own is worded for workflows."""
        if error.is_limit:
            return "split it into several rules"
        if re.search(r"(?<![\w.-])not\s+$", self._text.text[: error.start]):
            return "write `!` for `not`"
        return "write `contains(list, item)`" if self._text.text[error.start : error.end] == "in" else error.help

    def _problem(self, node: Expr, message: str, help: str) -> Problem:
        return Problem("house-rule", self._text.span_of(node), message, help)

    def _node(self, node: Expr, names: set[str]) -> Iterator[Problem]:
        children = node.children
        if found := reference(node):
            yield from self._reference(found, names)
            children = found.keys[1:]
        elif isinstance(node, Call):
            if problem := self._call(node):
                yield problem
            elif node.name in QUANTIFIERS and len(children) == 2:
                listed = _property_of(children[0])
                inner = set(contexts_for(listed.item_kind)) if listed and listed.item_kind else {"item"}
                self.bound |= inner
                yield from self._node(children[0], names)
                yield from self._loop(*children, names | inner)
                return
        elif isinstance(node, Comparison):
            for one, other in (children, children[::-1]):
                yield from self._compared(one, other, node.operator)
        for child in children:
            yield from self._node(child, names)

    def _loop(self, whole: Expr, test: Expr, names: set[str]) -> Iterator[Problem]:
        source = self._text.source_of
        if len(self._loops) >= _MAX_LOOPS or [*map(source, self._loops)].count(source(whole)) > 1:
            yield self._problem(
                whole, "lists are nested too deeply to be tested in time", "split it into several rules"
            )
            return
        self._loops.append(whole)
        yield from self._node(test, names)
        self._loops.pop()

    def _reference(self, found: Reference, names: set[str]) -> Iterator[Problem]:
        context, root = found.path[0], found.keys[0]
        owner = _property_of(self._loops[-1]) if self._loops and context == "item" else None
        if owner and not owner.item_kind and len(found.path) > 1:
            help = f"test the values, with `{owner.name}.*`" if owner.type == "mapping" else "write `item` alone"
            yield self._problem(found.keys[1], f"the items of {code(owner.name)} are plain text", help)
        elif context in names:
            yield from self._path(found.path, found.keys)
        elif context == "item":
            yield self._problem(root, "there is no `item` here", "it is that of a list in `all`, `any` or `count`")
        elif context in contexts_for(KINDS[-1]):
            kind = next(kind for kind in KINDS if context in contexts_for(kind))
            whole = "workflow.jobs" if kind == "job" else f"{self._kind}.{kind}s"
            help = f"write `for: {kind}`" + (f", or test each with `all({whole}, ...)`" if whole in PROPERTIES else "")
            yield self._problem(root, f"a rule for a {self._kind} has no {code(context)}", help)
        else:
            guess = nearest(context, names) or _guess(context, self._kind)
            help = did_you_mean(guess, f"start with {listing(sorted(names & {*KINDS, 'github'}), 'or')}")
            yield self._problem(root, f"{code(context)} is nothing that a rule can read", help)

    def _path(self, path: tuple[str, ...], keys: tuple[Expr, ...]) -> Iterator[Problem]:
        context, found = path[0], property_at(path)
        if found is None and context in KINDS:
            if len(path) == 1 or path[1] in ("?", "*"):
                yield self._problem(keys[-1], f"{code(context)} needs the name of a property", _listed_in(context))
            else:
                help = did_you_mean(_guess(path[1], context), _listed_in(context))
                yield self._problem(keys[1], f"a {context} has no property {code(path[1])}", help)
        elif found is None and context in _SHAPED and len(path) > 1:
            known = [name.lower() for names in github.contexts()["shapes"][context] for name in names.split()]
            yield from self._key(context, path[1], keys[1], known)
        elif found and len(path) > found[1]:
            yield from self._below(found[0], path[found[1] :], keys[found[1] :])

    def _below(self, found: Property, path: tuple[str, ...], keys: tuple[Expr, ...]) -> Iterator[Problem]:
        if found.type == "mapping":
            yield from self._key(found.name, path[0], keys[0], found.key_names()) if found.key_names else ()
        elif "list" in found.type and path[0] in ("*", "?"):
            if found.item_kind and path[1:]:
                yield from self._path((found.item_kind, *path[1:]), keys)
        else:
            name = f"{found.name}.{path[0]}"
            guess = nearest(name, [each for each in PROPERTIES if each.startswith(f"{found.name}.")])
            usage = f"write `contains({found.name}, ...)` or `any({found.name}, ...)`" if "list" in found.type else ""
            help = did_you_mean(guess, usage or _listed_in(found.name.partition(".")[0]))
            yield self._problem(keys[0], f"{code(found.name)} has no {code(path[0])}: its type is {found.type}", help)

    def _key(self, owner: str, key: str, node: Expr, known: Collection[str]) -> Iterator[Problem]:
        if key not in ("*", "?") and key not in known:
            guess = nearest(key, known)
            help = did_you_mean(f"{owner}.{guess}" if guess else _guess(key, "job"), f"it has {listing(known)}")
            yield self._problem(node, f"{code(owner)} has no {code(key)}", help)

    def _call(self, node: Call) -> Problem | None:
        name, count = node.name, len(node.children)
        if name not in _SIGNATURES:
            titles = [signature.partition("(")[0] for signature in FUNCTIONS]
            help = did_you_mean(nearest(name, titles), f"there are {listing(titles, limit=len(titles))}")
            span = self._text.scalar.span_of(node.start, node.start + len(name))
            return Problem("house-rule", span, f"{code(name)} is no function of house rules", help)
        if not (count in _OWN_ARITY[name] if name in _OWN_ARITY else accepts(name, count)):
            message = f"{code(name)} cannot take {plural(count, 'argument')}"
            return self._problem(node, message, f"write {code(_SIGNATURES[name])}")
        first, last = node.children[0], node.children[-1]
        found = _property_of(first)
        if name in ("startswith", "endswith", "matches") and found and found.type.startswith("list"):
            help = (
                f"test each item, as in `any({found.name}, {self._text.source_of(node).partition('(')[0]}(item, ...))`"
            )
            return self._problem(first, f"{code(found.name)} is a list, and no text", help)
        if name == "contains" and found and found.item_kind:
            help = f"write `any({found.name}, <test of {found.item_kind}>)`"
            return self._problem(first, f"{code(found.name)} holds {found.item_kind}s, and no text", help)
        if name == "contains" and found and found.name == "command.options":
            return self._misfit(found, last)
        if name == "format" and isinstance(first, Literal):
            try:
                PURE_FUNCTIONS[name]([Value.of(first.value)] * count)
            except EvaluationError as error:
                return self._problem(first, str(error), "`{0}` is the first value after it, and `{{` a brace")
        if name == "contains" and found and found.type in ("list", "mapping"):
            choices = found.choices if found.type == "list" else found.key_names
            return self._choice(found.name, last, choices()) if choices else None
        return self._literal(name, last) if name in ("matches", "fromjson") else None

    def _literal(self, function: str, node: Expr) -> Problem | None:
        text = node.value if isinstance(node, Literal) and isinstance(node.value, str) else None
        if text is None:
            is_pattern = function == "matches"
            return (
                self._problem(node, "the pattern must be written out", "put it in single quotes")
                if is_pattern
                else None
            )
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")  # as for `[[:alpha:]]`, which Python reads otherwise than grep
                re.compile(text) if function == "matches" else parse_json(text)
        except (re.error, OverflowError, RecursionError, Warning) as error:
            return self._problem(node, f"this is no regular expression: {error}", "`.*` stands for any text")
        except EvaluationError as error:
            return self._problem(node, str(error), """write a list as `'["a", "b"]'`""")
        if function == "matches" and "(" in text and (endless := re.search(_ENDLESS, text)):
            return self._problem(node, f"{code(endless[0])} can take hours to fail", "repeat the group or its inside")
        return None

    def _compared(self, one: Expr, other: Expr, sign: str) -> Iterator[Problem]:
        """A comparison whose outcome no workflow could change."""
        read = reference(one)
        if read is None or not isinstance(other, Literal) or other.value in (None, ""):
            return
        whole, found, is_text = _property_of(one), property_at(read.path), isinstance(other.value, str)
        problem = None
        if whole and whole.type.startswith("list"):
            help = f"write `contains({whole.name}, ...)` for an item, or `count({whole.name})` for their number"
            problem = self._problem(one, f"{code(whole.name)} is a list, which `{sign}` cannot compare", help)
        elif read.name == "step.uses" and is_text and re.fullmatch(r"[\w-][\w./-]*", str(other.value)):
            problem = self._problem(one, "`step.uses` holds the ref too", "compare `step.action`")
        elif whole and (misfit := self._misfit(whole, other)):
            problem = misfit
        elif read.name == "github.event_name":
            problem = self._choice(read.name, other, [name for name in event_names() if name != "workflow_call"])
        elif read.name == "runner.os":
            problem = self._choice(read.name, other, github.contexts()["shapes"]["runner"]["os"].split("|"))
        elif found and found[0].choices and (found[0].type == "mapping") == (whole is None):
            problem = self._choice(read.name, other, found[0].choices())
        yield from [problem] if problem else []

    def _misfit(self, found: Property, node: Expr) -> Problem | None:
        """Text of a shape that the property, or an item of it, never has."""
        text = node.value if isinstance(node, Literal) else None
        if not isinstance(text, str):
            return None
        help = None
        if found.type == "number" and parse_number(text.strip()) is None:
            help = "write a plain number"
        elif found.type == "boolean" and text.lower() not in ("true", "false"):
            help = "write `true` or `false`"
        elif found.name == "step.action" and "@" in text and not text.startswith("docker://"):
            help = "it is without the ref, which `step.uses` and `step.ref` have"
        elif found.name == "command.options" and not re.fullmatch(r"[-+/][^\s=]+|\w+=", text):
            help = "write one flag with its dashes; `command.option` has the values"
        elif found.name == "command.program":
            plain = commands.named(text.partition(" ")[0].rpartition("/")[2].removesuffix(".exe")).display
            rest = ", and test what follows with `command.subcommand` or `command.args`" if " " in text else ""
            help = None if plain == text else f"write {code(plain)}{rest}"
        return self._problem(node, f"{code(found.name)} never has the value {code(text)}", help) if help else None

    def _choice(self, name: str, node: Expr, choices: Collection[str]) -> Problem | None:
        if not isinstance(node, Literal) or str(node.value).lower() in map(str.lower, choices):
            return None
        written = self._text.source_of(node).strip("'")
        help = did_you_mean(nearest(written, choices), f"it may be {listing(choices, 'or', 12)}")
        return self._problem(node, f"{code(name)} never has the value {code(written)}", help)


def _property_of(node: Expr) -> Property | None:
    """If the node reads exactly one, whole."""
    found = reference(node)
    return PROPERTIES.get(found.name) if found else None


def _guess(name: str, context: str) -> str | None:
    """The property that was meant: by its spelling, by a part of its name, or in another context."""
    own = [each.partition(".")[2] for each in PROPERTIES if each.startswith(f"{context}.")]
    name = name.replace("_", "-")
    if close := next((each for each in (name, _SYNONYMS.get(name)) if each in own), None) or nearest(name, own):
        return f"{context}.{close}"
    words = {word for word in name.split("-") if len(word) > 2}
    alike = [key for key in own if words & {*key.split("-")} or key.startswith(name) or name.startswith(key)]
    others = [each for each in (*PROPERTIES, "runner.os", "runner.arch") if each.endswith(f".{name}")]
    return _ELSEWHERE.get(name) or next(iter([f"{context}.{key}" for key in alike] or others), None)


def _listed_in(context: str) -> str:
    names = [name.partition(".")[2] for name in PROPERTIES if name.startswith(f"{context}.")]
    return f"it has {listing(names, limit=8)}, which docs/house-rules.md lists"
