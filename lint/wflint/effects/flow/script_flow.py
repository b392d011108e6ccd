"""Follow values through a script's words, variables and substitutions."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from wflint.effects.command_line import read_once
from wflint.effects.flow import file_flow
from wflint.effects.flow.base import Flow
from wflint.effects.flow.foreign_flow import foreign_value
from wflint.effects.flow.forms import SECRET_KINDS, reshaped, text_from
from wflint.effects.flow.program_flow import program_output
from wflint.effects.frames import Invocation
from wflint.expr.origins import Origin, OriginKind, Origins, influence, merge
from wflint.expr.values import UNKNOWN_TEXT, Holes, Option, Value, concatenate, truthy
from wflint.shell.exports import Export
from wflint.shell.functions import functions, shifts_before
from wflint.shell.guards import masks_by_variable, matches
from wflint.shell.printing import formatted, printed, standard_input
from wflint.shell.script import CONDITIONAL_KINDS, Binding, Command, Script
from wflint.shell.words import Chars, Computed, Part, Placeholder, Substitution, Variable, Word

_MAX_BINDINGS = 32
_FORMS = {"arithmetic": None, "quoted": "checked", "filtered": "filtered"}
_OWN_PROCESS = ("subshell", "substitution", "pipeline", "background")


class ScriptFlow(Flow):
    def exported(self, export: Export) -> Value:
        return self.remember(("export", export.start, export.name), self.word, export.value)

    def parts(self, parts: Iterable[Part]) -> Value:
        return concatenate([*map(self.part, parts)])

    def part(self, part: Part) -> Value:
        if isinstance(part, Chars):
            return Value((part.text,))
        if isinstance(part, Variable):
            return self._expand(part)
        if isinstance(part, Placeholder) and not self.code.expressions:
            outer, pasted = self.frame.pasted.get(part.start, (None, part))
            return self.within(outer).part(pasted) if outer else UNKNOWN_TEXT
        if isinstance(part, Placeholder):
            found = self.code.expressions
            embedded = found[bisect_right(found, part.start, key=lambda each: each.start) - 1]
            return self.place.embedded(self.code, embedded).as_text()
        if isinstance(part, Substitution):
            return self._substitute(part)
        return self._computed(part)

    def _computed(self, part: Computed) -> Value:
        if part.kind == "foreign":
            return foreign_value(self, part.start, part.end)
        return text_from(reshaped(self.parts(part.inner), _FORMS.get(part.kind, "")))

    def _expand(self, variable: Variable) -> Value:
        value = self.variable(variable.name, variable.start).via(self.hop(variable.start, variable.end))
        operator = variable.operator.removeprefix(":") if variable.operator != ":" else ":"
        if variable.subscript not in (None, "@", "*"):
            value = text_from(value.origins)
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
            return text_from(influence(value.origins))
        operand = self.parts(variable.operand)
        form = "cut" if operator[0] in ":#%" else "checked" if operator == "@" else "changed"
        if operator == "//" and operand.display.startswith("?"):
            return text_from(influence(value.origins))
        if operator == "//" and operand.display.startswith(("[^", "[!")):
            form = "filtered"
        put_in = operand.origins if "/" in operator else influence(operand.origins)
        return text_from(merge([reshaped(value, form), put_in]))

    def variable(self, name: str, at: int) -> Value:
        """Its value at an offset of the script."""
        script = self.script
        if script is None:
            return self.inherited(name)
        if name.isdigit() or name in ("@", "*"):
            return self.remember(("argument", name, at), lambda: self._argument(script, name, at))
        if name == "BASH_REMATCH" and (tests := [test for test in matches(script).get("", ()) if test.at <= at]):
            tested = self.variable(tests[-1].variable, tests[-1].at - 1)
            return text_from(reshaped(tested, "filtered" if tests[-1].is_narrow else "cut"))
        bindings = script.bindings.get(name, [])
        if not bindings and name not in matches(script) and name not in masks_by_variable(script):
            return self.inherited(name)
        count = bisect_right(bindings, at, key=lambda binding: binding.at)
        value = self._assigned(name, at, bindings, count)
        since = bindings[count - 1].at if count else 0
        if any(test.is_narrow and since <= test.at <= at for test in matches(script).get(name, ())):
            value = value.with_origins(reshaped(value, "checked"))
        until = bindings[count].at if count < len(bindings) else len(script.text)
        for command in masks_by_variable(script).get(name, ()):
            if since <= command.start <= until:
                # Before the mask it is a credential that the log would still show.
                kind = OriginKind.MASKED if command.end <= at else OriginKind.CREDENTIAL
                origin = Origin(kind, f"${name}", (self.hop(command.start, command.end),))
                return value.with_origins(_with_mask(value, origin))
        return value

    def _argument(self, script: Script, name: str, at: int) -> Value:
        """From a function's only call, or from `set --`. With several calls, each gets its own result."""
        around = [each for each in functions(script).values() if each.block.contains(at)]
        given = [each.arguments[1:] for each in script.named("set") if each.literals[:1] == ["--"] and each.end <= at]
        if around:
            given = [call.arguments for call in around[-1].calls] if len(around[-1].calls) == 1 else []
        gone = shifts_before(script, at)
        if gone and name.isdigit() and int(name[:4]):
            name, gone = str(int(name[:4]) + gone), 0
        if not (around or given) and (caller := self.frame.caller):
            words = self.frame.arguments
            is_counted = self.frame.kind == "script" and gone == 0 and all(word.literal for word in words)
            if is_counted and name.isdigit() and int(name[:4]) > len(words) and not script.is_powershell:
                return Value.of("")
            return self.within(caller.frame)._passed(words, name, gone == 0)
        if around and gone == 0 and given and [self.source(word) for word in given[-1]] == ['"$@"']:
            call = around[-1].calls[0]
            return (
                self.variable(name, call.start) if not call.inside("function") else self._passed(given[-1], name, False)
            )
        return self._passed(given[-1] if given else [], name, bool(around) and gone == 0)

    def _passed(self, words: list[Word], name: str, stay_in_place: bool) -> Value:
        parts = (part for word in words for part in word.parts)
        is_split = any(isinstance(p, Variable) and (not p.quoted or "@" in (p.name, p.subscript)) for p in parts)
        chosen = words if is_split or not name.isdigit() else words[int(name[:4]) - 1 : int(name[:4])]
        if (
            stay_in_place
            and name.isdigit()
            and len(chosen) == 1
            and all(w.literal for w in words[: words.index(chosen[0])])
        ):
            value = self.word(chosen[0])
            if not is_split and not re.search(r"[\s*]", value.display):
                return value
        return text_from(merge(self.word(word).origins for word in chosen))

    def _assigned(self, name: str, at: int, bindings: list[Binding], count: int) -> Value:
        # A later assignment counts where a loop or a function can bring the script back here.
        is_revisited = count < len(bindings) and self._may_precede(bindings[count : count + _MAX_BINDINGS], at)
        candidates = [UNKNOWN_TEXT] if is_revisited or count > _MAX_BINDINGS else []
        for binding in reversed(bindings[max(0, count - _MAX_BINDINGS) : count]):
            if not binding.blocks:
                return Value.either([*candidates, self._bound(binding)])
            taken = [self.frame.taken.get(block) for block in binding.blocks]
            apart = [
                b.kind for b, is_taken in zip(binding.blocks, taken, strict=True) if not (is_taken or b.contains(at))
            ]
            if False not in taken and not any(kind in _OWN_PROCESS for kind in apart):
                candidates.append(self._bound(binding))
                if CONDITIONAL_KINDS.isdisjoint(apart):
                    return Value.either(candidates)
        return Value.either([*candidates, self.inherited(name)])

    def _may_precede(self, later: list[Binding], at: int) -> bool:
        assert self.script is not None
        return any(
            block.kind == "function" or any(block in binding.blocks for binding in later)
            for block in self.script.repeated_blocks
            if block.header <= at < block.end
        )

    def given_to(self, invocation: Invocation, name: str, is_same_shell: bool = True) -> Value | None:
        command = invocation.command
        assigned = [each.words[0] for each in command.assignments if each.name == name and each.words]
        assigned += [word for launcher in invocation.launchers for word in launcher.values_of(f"{name}=")]
        if assigned:
            return self.word(assigned[-1])
        if self.script and name in self.script.bindings and (is_same_shell or self._may_export(self.script, name)):
            return self.variable(name, command.start)
        return self._passed_in(name)

    def _may_export(self, script: Script, name: str) -> bool:
        exporters = script.named("export", "declare", "set")
        is_named = any(
            name in self.source(each) or "-a" in each.literals or "allexport" in each.literals for each in exporters
        )
        return is_named or script.is_powershell or self._passed_in(name) is not None

    def _passed_in(self, name: str) -> Value | None:
        frame = self.frame
        if name in frame.variables:
            return frame.variables[name]
        if frame.is_boundary and frame.container:
            return frame.container.environment.get(
                name, UNKNOWN_TEXT if frame.container.may_have_any_variable else None
            )
        if (caller := frame.caller) is not None:
            return self.within(caller.frame).given_to(caller, name, frame.shell is None and not frame.is_boundary)
        if found := self.place.env(name):
            return found
        container = self.place.run.job.container
        if container is not None and name in container.env:
            return self.place.run.value(container.env[name]).as_text().named(OriginKind.ENV, f"env.{name.lower()}")
        return None

    def inherited(self, name: str) -> Value:
        if found := self._passed_in(name):
            return found
        context, _, key = name.lower().partition("_")
        if context in ("github", "runner") and not self.frame.container and name.isupper() and name != "GITHUB_TOKEN":
            return self.place.lookup(context, [Value.of(key)]).as_text()
        return UNKNOWN_TEXT.named(OriginKind.ENV, f"env.{name.lower()}")

    def _bound(self, binding: Binding) -> Value:
        return self.remember(("binding", binding.name, binding.at), self._bind, binding)

    def _bind(self, binding: Binding) -> Value:
        if (assignment := binding.assignment) is not None:
            items = [piece for word in assignment.words for piece in (Value.of(" "), self.word(word))]
            before = [self.variable(binding.name, assignment.start)] if assignment.appends else []
            value = concatenate(before + items[0 if before and assignment.is_array else 1 :])
            is_repeated = assignment.appends and any(block.kind == "loop" for block in binding.blocks)
            return text_from(value.origins) if is_repeated else value.at(self.hop(assignment.start, assignment.end))
        if binding.loop is not None:
            items = [self.word(word) for word in binding.loop.words]
            is_plain = all(word.literal and "*" not in word.prefix for word in binding.loop.words)
            each = Value.either(items or [UNKNOWN_TEXT])
            return each if is_plain else text_from(each.origins)
        command = binding.command
        assert command is not None
        if command.name == "printf":
            return self.parts(formatted(command.arguments[2:]) or [Computed(command.start, command.end)])
        fed = self.input(command) if command.name in ("read", "mapfile", "readarray") else None
        is_split = command.name == "read" and sum(text.isidentifier() for text in command.literals) > 1
        return text_from(reshaped(fed, "cut" if is_split else "line")) if fed else UNKNOWN_TEXT

    def _substitute(self, part: Substitution) -> Value:
        outputs = [self.output(command) for command in part.commands]
        value = concatenate(outputs)
        inner = (block for command in part.commands for block in command.blocks if block.start > part.start)
        if any(block.kind in CONDITIONAL_KINDS for block in inner):
            return text_from(value.origins)
        return Value(tuple(map(_without_final_newlines, value.options)), value.origins, value.symbol)

    def output(self, command: Command) -> Value:
        return self.remember(("output", command), self._output, command)

    def _output(self, command: Command) -> Value:
        if (parts := printed(command)) is not None:
            return self.parts(parts)
        if not command.words:
            return self.input(command) or Value.of("")
        if command.name == "printenv" and len(command.arguments) == 1:
            return concatenate([self.variable(command.literals[0], command.start), Value.of("\n")])
        value = program_output(self, read_once(self.frame, command)[-1])
        function = functions(self.script).get(command.name) if self.script else None
        inner = [self.output(each).origins for each in function.printing] if function else []
        return value.with_origins(merge([value.origins, *inner]))

    def input(self, command: Command) -> Value | None:
        if (parts := standard_input(command)) is not None:
            return self.parts(parts)
        return next((self.file(redirect.word) for redirect in command.redirects if redirect.operator == "<"), None)

    def file(self, word: Word) -> Value:
        if len(word.parts) == 1 and isinstance(word.parts[0], Substitution) and word.parts[0].kind == "<(":
            return self.word(word)
        return self.remember(("file", word.start), lambda: file_flow.content(self, word))


def _with_mask(value: Value, mask: Origin) -> Origins:
    """Whatever form a secret is in, the runner knows that form from the mask on."""
    secrets = [origin for origin in value.origins if origin.kind in SECRET_KINDS and origin.carried]
    if mask.kind is OriginKind.CREDENTIAL:
        return value.origins if secrets else merge([value.origins, (mask,)])
    others = (origin for origin in value.origins if origin not in secrets)
    return (*others, *(origin._replace(form="") for origin in secrets if origin.kind is OriginKind.SECRET), mask)


def _without_final_newlines(option: Option) -> Option:
    if isinstance(option, Holes) and option.suffix:
        last = option.suffix.rstrip("\n")
        parts = (*option.parts[:-1], last) if last else option.parts[:-1]
        return Holes(parts) if len(parts) > 1 else parts[0]
    return option.rstrip("\n") if isinstance(option, str) else option
