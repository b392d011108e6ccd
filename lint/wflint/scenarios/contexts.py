"""Evaluate text at one place of one scenario."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Mapping
from typing import cast

from wflint.expr.evaluator import Evaluator
from wflint.expr.functions import EvaluationError
from wflint.expr.operators import STAR, index
from wflint.expr.origins import Hop
from wflint.expr.syntax import Expr
from wflint.expr.template import Embedded
from wflint.expr.values import EITHER_BOOLEAN, FALSE, TRUE, UNKNOWN, Array, Object, Value, concatenate
from wflint.model.text import Text
from wflint.scenarios.runs import JobRun, SharedState
from wflint.scenarios.timeline import Site, StepScope
from wflint.source import nodes

_MAX_DEPTH = 60
Path = tuple[str, ...]


class Place:
    """At a site, or else after the last step of `scope`, which by default is the job's own.

    `all_goes_well` takes it that nothing fails. `assuming` gives values to references, such as `("inputs", "os")`.
    """

    __slots__ = ("run", "site", "sees_step_env", "all_goes_well", "assuming", "_scope")

    def __init__(
        self,
        run: JobRun,
        site: Site | None = None,
        *,
        scope: StepScope | None = None,
        sees_step_env: bool = True,
        all_goes_well: bool = False,
        assuming: Mapping[Path, Value] | None = None,
    ) -> None:
        self.run = run
        self.site = site
        self.sees_step_env = sees_step_env
        self.all_goes_well = all_goes_well
        self.assuming = assuming
        self._scope = site.scope if site else scope

    @property
    def scope(self) -> StepScope:
        return self._scope or self.run.timeline.scope

    @property
    def order(self) -> int:
        """How many sites of the timeline come before this place."""
        return self.site.order if self.site else self.scope.end

    def at(self, site: Site, sees_step_env: bool = True) -> "Place":
        return Place(self.run, site, sees_step_env=sees_step_env)

    def after(self, scope: StepScope) -> "Place":
        return Place(self.run, scope=scope)

    def remember(self, key: Hashable, compute: Callable[..., Value], *arguments: object) -> Value:
        """Past a budget of values that wait on one another, the answer is unknown."""
        dry_run = self.run.dry_run
        if dry_run.depth >= _MAX_DEPTH // 2:
            here = self.run.job, self.site
            if dry_run.depth == _MAX_DEPTH // 2:
                dry_run.halfway = here
            elif dry_run.depth > _MAX_DEPTH:
                if here != dry_run.halfway:  # or it only goes round a loop of one script, and nothing is lost
                    dry_run.gaps.record(here[0].span, f"a value that passes through over {_MAX_DEPTH} places")
                return UNKNOWN
        dry_run.depth += 1
        try:
            if self.assuming:
                return compute(*arguments)
            key = (key, self.site or self._scope, self.sees_step_env, self.all_goes_well)
            return self.run.remember(key, compute, *arguments)
        finally:
            dry_run.depth -= 1

    def value(self, text: Text) -> Value:
        if not text.expressions:
            return TRUE if text.is_condition and not text.text.strip() else self._constant(text.scalar)
        return self.remember(text.scalar, self._written, text)

    def _written(self, text: Text) -> Value:
        return self._interpolate(text).at(Hop.whole(text.scalar))

    def _constant(self, scalar: nodes.Scalar) -> Value:
        interned = self.run.dry_run.interned
        if scalar not in interned:
            interned[scalar] = Value((scalar.value,), written=Hop.whole(scalar))
        return interned[scalar]

    def _interpolate(self, text: Text) -> Value:
        if text.tree is not None:
            return self.expression(text, text.tree)
        pieces: list[Value] = []
        at = 0
        for embedded in text.expressions:
            pieces += (Value((text.text[at : embedded.start],)), self.embedded(text, embedded))
            at = embedded.end
        is_broken = text.is_condition and any(embedded.error for embedded in text.expressions)
        return UNKNOWN if is_broken else concatenate([*pieces, Value.of(text.text[at:])])

    def embedded(self, text: Text, embedded: Embedded) -> Value:
        """Of one `${{ }}` in a text."""
        return UNKNOWN if embedded.tree is None else self.expression(text, embedded.tree)

    def expression(self, text: Text, node: Expr) -> Value:
        """Of any node of a text's expressions. What would fail is unknown."""
        return self.remember((text.scalar, node), self._evaluate, text, node)

    def _evaluate(self, text: Text, node: Expr) -> Value:
        try:
            return Evaluator(self, text.scalar).evaluate(node)
        except EvaluationError:
            return UNKNOWN

    def value_of(self, node: nodes.Node) -> Value:
        if isinstance(node, nodes.Scalar):
            return self.value(Text(node))
        return self.remember(node, self._collection, node)

    def _collection(self, node: nodes.Node) -> Value:
        if isinstance(node, nodes.Mapping):
            if any("${{" in name for name in node.entries):
                return UNKNOWN
            return Value.of(Object({name: self.value_of(entry.value) for name, entry in node.entries.items()}))
        found = []
        for item in nodes.items(node):
            value = self.value_of(item)
            # An expression that gives a list is spliced into the list around it.
            is_spliced = isinstance(item, nodes.Scalar) and isinstance(value.only, Array)
            found += [index(value, Value.of(float(at))) for at in range(_length(value))] if is_spliced else [value]
        return Value.of(Array(found))

    def env(self, name: str) -> Value | None:
        return cast(Contexts, self.run.dry_run).env(self, name)

    def can_run(self) -> bool:
        """Whether the `if` of the site, and of each composite action's site around it, can hold."""
        site = self.site
        while site is not None:
            if site.step.condition and Place(self.run, site).value(site.step.condition).truth is False:
                return False
            site = site.scope.caller
        return True

    def is_sure(self) -> bool:
        """Whether they all hold as long as nothing fails."""
        site = self.site
        while site is not None:
            if site.step.condition and not Place(self.run, site, all_goes_well=True).value(site.step.condition).truth:
                return False
            site = site.scope.caller
        return True

    def status(self, function: str) -> Value:
        if function == "always":
            return TRUE
        if function == "success" and self.site is None:
            return _job_success(self)
        if self.all_goes_well:
            return TRUE if function == "success" else FALSE
        return EITHER_BOOLEAN

    def lookup(self, context: str, keys: list[Value]) -> Value:
        written, choices = [], []
        for at, key in enumerate(keys):
            text = "*" if key is STAR else key.text
            written.append("?" if text is None else text)
            if text is None and len(key.options) > 1 and key.is_known:
                choices.append(at)
        if len(choices) == 1:
            return self._look_up_each(context, keys, choices[0])
        names = tuple(written)
        if self.assuming and (assumed := self.assuming.get((context, *(name.lower() for name in names)))):
            return assumed
        value, used = cast(Contexts, self.run.dry_run).read(self, context, names)
        for key in keys[used:]:
            value = index(value, key)
        return value

    def _look_up_each(self, context: str, keys: list[Value], at: int) -> Value:
        each = ([*keys[:at], Value.of(option), *keys[at + 1 :]] for option in keys[at].options)
        return Value.either([self.lookup(context, chosen) for chosen in each])


class Contexts(SharedState):
    """Evaluates text through `Place`. What `env` and `steps` hold depends on effects, so that layer supplies them."""

    def value(self, run: JobRun, text: Text, all_goes_well: bool = False) -> Value:
        return Place(run, all_goes_well=all_goes_well).value(text)

    def value_of(self, run: JobRun, node: nodes.Node) -> Value:
        return Place(run).value_of(node)

    @abstractmethod
    def read(self, place: Place, context: str, names: Path) -> tuple[Value, int]:
        """A context under these keys as written, `*` and `?` among them, and how many of the keys that took."""

    @abstractmethod
    def env(self, place: Place, name: str) -> Value | None:
        """None where no `env` and no script sets the variable."""


def _job_success(place: Place) -> Value:
    if place.run.probe(_has_skipped_ancestor):
        return FALSE
    return TRUE if place.all_goes_well and not place.run.probe(_has_unsure_ancestor) else EITHER_BOOLEAN


def _has_skipped_ancestor(run: JobRun) -> bool:
    return run.owner.has_skipped_ancestor(run.job)


def _has_unsure_ancestor(run: JobRun) -> bool:
    return run.owner.has_unsure_ancestor(run.job)


def _length(value: Value) -> int:
    only = value.only
    return len(only.items) if isinstance(only, Array) else 0
