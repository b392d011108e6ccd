"""Follow values through a script's words, variables and substitutions."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import TYPE_CHECKING

from wflint.expr.origins import Hop, Origin, OriginKind, influence, merge
from wflint.expr.values import UNKNOWN_TEXT, Holes, Option, Unknown, Value, concatenate, truthy
from wflint.shell.exports import Export
from wflint.shell.printing import printed, standard_input
from wflint.shell.script import CONDITIONAL_KINDS, Binding, Command
from wflint.shell.words import Chars, Computed, Part, Placeholder, Substitution, Variable, Word

if TYPE_CHECKING:
    from wflint.analysis.dryrun.contexts import Place

_MAX_BINDINGS = 32
_OWN_PROCESS = ("subshell", "substitution", "pipeline", "background")


class ScriptFlow:
    def __init__(self, place: "Place") -> None:
        assert place.site is not None
        self.place = place
        self.step = place.site.step

    def _hop(self, start: int, end: int) -> Hop:
        assert self.step.run is not None
        return Hop(self.step.run.scalar, start, end)

    def word(self, word: Word) -> Value:
        return self.parts(word.parts).at(self._hop(word.start, word.end))

    def exported(self, export: Export) -> Value:
        return self.place.remember(("export", export.start, export.name), lambda: self.word(export.value))

    def parts(self, parts: Iterable[Part]) -> Value:
        return concatenate([self.part(part) for part in parts])

    def part(self, part: Part) -> Value:
        if isinstance(part, Chars):
            return Value.of(part.text)
        if isinstance(part, Placeholder):
            assert self.step.run is not None
            found = self.step.run.expressions
            embedded = found[bisect_right(found, part.start, key=lambda each: each.start) - 1]
            return self.place.embedded(self.step.run, embedded).as_text()
        if isinstance(part, Variable):
            return self._expand(part)
        if isinstance(part, Substitution):
            return self._substitute(part)
        return self._computed(part)

    def _computed(self, part: Computed) -> Value:
        origins = self.parts(part.inner).origins
        return Value.of(Unknown("string"), influence(origins) if part.kind == "arithmetic" else origins)

    def _expand(self, variable: Variable) -> Value:
        value = self.variable(variable.name, variable.start).via(self._hop(variable.start, variable.end))
        operator = variable.operator.removeprefix(":") if variable.operator != ":" else ":"
        if variable.subscript not in (None, "@", "*"):
            value = Value.of(Unknown("string"), value.origins)
        if operator in ("", "?"):
            return value
        if operator in ("-", "="):
            if value.truth:
                return value
            kept = tuple(
                option for option in value.options if truthy(option) is not False or variable.operator[0] != ":"
            )
            return Value.either([*([Value(kept, value.origins)] if kept else []), self.parts(variable.operand)])
        if operator == "+":
            return Value.either([Value.of("", influence(value.origins)), self.parts(variable.operand)])
        if operator in ("length", "indirect"):
            return Value.of(Unknown("string"), influence(value.origins))
        cut = tuple(origin._replace(form=origin.form or "cut") for origin in value.origins)
        return Value.of(Unknown("string"), merge([cut, self.parts(variable.operand).origins]))

    def variable(self, name: str, at: int) -> Value:
        """Its value at an offset of the script."""
        script = self.step.script
        bindings = script.bindings.get(name, []) if script else []
        count = bisect_right(bindings, at, key=lambda binding: binding.at)
        # A later assignment counts where a loop or a function can bring the script back here.
        is_revisited = any(self._may_precede(binding, at) for binding in bindings[count : count + _MAX_BINDINGS])
        candidates = [UNKNOWN_TEXT] if is_revisited or count > _MAX_BINDINGS else []
        for binding in reversed(bindings[max(0, count - _MAX_BINDINGS) : count]):
            apart = [block.kind for block in binding.blocks if not block.contains(at)]
            if not any(kind in _OWN_PROCESS for kind in apart):
                candidates.append(self._bound(binding))
                if CONDITIONAL_KINDS.isdisjoint(apart):
                    return Value.either(candidates)
        return Value.either([*candidates, self._inherited(name)])

    def _may_precede(self, binding: Binding, at: int) -> bool:
        assert self.step.script is not None
        return any(
            block.header <= at < block.end and (block.kind == "function" or block in binding.blocks)
            for block in self.step.script.blocks
            if block.kind in ("loop", "function")
        )

    def _inherited(self, name: str) -> Value:
        """From `env`, from the job's container, or from the runner."""
        if found := self.place.env(name):
            return found
        container = self.place.run.job.container
        if container is not None and name in container.env:
            return self.place.run.value(container.env[name]).as_text().named(OriginKind.ENV, f"env.{name.lower()}")
        context, _, key = name.lower().partition("_")
        if context in ("github", "runner") and name.isupper() and name != "GITHUB_TOKEN":
            return self.place.lookup(context, [Value.of(key)]).as_text()
        return UNKNOWN_TEXT.named(OriginKind.ENV, f"env.{name.lower()}")

    def _bound(self, binding: Binding) -> Value:
        return self.place.remember(("binding", binding.name, binding.at), lambda: self._bind(binding))

    def _bind(self, binding: Binding) -> Value:
        if (assignment := binding.assignment) is not None:
            items = [piece for word in assignment.words for piece in (Value.of(" "), self.word(word))]
            before = [self.variable(binding.name, assignment.start)] if assignment.appends else []
            value = concatenate(before + items[0 if before and assignment.is_array else 1 :])
            is_repeated = assignment.appends and any(block.kind == "loop" for block in binding.blocks)
            return Value.of(Unknown("string"), value.origins) if is_repeated else value
        if binding.loop is not None:
            items = [self.word(word) for word in binding.loop.words]
            is_plain = all(word.literal and "*" not in word.prefix for word in binding.loop.words)
            each = Value.either(items or [UNKNOWN_TEXT])
            return each if is_plain else Value.of(Unknown("string"), each.origins)
        assert binding.command is not None
        return Value.of(Unknown("string"), self.parts(standard_input(binding.command) or ()).origins)

    def _substitute(self, part: Substitution) -> Value:
        outputs = [self.output(command) for command in part.commands]
        value = concatenate(outputs)
        inner = (block for command in part.commands for block in command.blocks if block.start > part.start)
        if any(block.kind in CONDITIONAL_KINDS for block in inner):
            return Value.of(Unknown("string"), value.origins)
        return Value(tuple(map(_without_final_newlines, value.options)), value.origins, value.symbol)

    def output(self, command: Command) -> Value:
        """What a command prints."""
        return self.place.remember(("output", command), lambda: self._output(command))

    def _output(self, command: Command) -> Value:
        if (parts := printed(command)) is not None:
            return self.parts(parts)
        given = [self.word(word).origins for word in command.words]
        given.append(self.parts(standard_input(command) or ()).origins)
        origin = Origin(OriginKind.COMMAND, command.name, (self._hop(command.start, command.end),))
        return Value.of(Unknown("string"), merge([(origin,), influence(merge(given))]))


def _without_final_newlines(option: Option) -> Option:
    if isinstance(option, Holes) and option.suffix:
        last = option.suffix.rstrip("\n")
        parts = (*option.parts[:-1], last) if last else option.parts[:-1]
        return Holes(parts) if len(parts) > 1 else parts[0]
    return option.rstrip("\n") if isinstance(option, str) else option
