"""Which branches of a script are taken, where the values that it tests are known."""

from fnmatch import fnmatchcase

from wflint.effects.flow.base import Flow
from wflint.effects.frames import Invocation
from wflint.expr.logic import all_hold
from wflint.shell.script import Block, Command
from wflint.shell.words import Chars, Computed, Variable, Word, all_parts

_JOINTS = ("tested", "&&", "||", "negated")
_MAX_BLOCKS = 400


def is_dead(flow: Flow, command: Command) -> bool:
    """Whether it stands in a branch that is not taken. The frame's `taken` gains what is worked out on the way."""
    return _is_dead(flow, command, flow.frame.taken)


def is_passed_over(flow: Flow, invocation: Invocation) -> bool:
    """Whether this scenario skips the branch of the step's own script that leads to a command.

    That script's frame is shared by all scenarios, so nothing is noted in it.
    """
    while invocation.frame.caller:
        invocation = invocation.frame.caller
    return _is_dead(flow.within(invocation.frame), invocation.command, {})


def _is_dead(flow: Flow, command: Command, taken: dict[Block, bool | None]) -> bool:
    for block in command.blocks:
        if block not in taken and len(taken) < _MAX_BLOCKS and block.kind in ("case", "branch", "&&", "||"):
            taken[block] = _is_taken(flow, block)
        if taken.get(block) is False:
            return True
    return False


def _is_taken(flow: Flow, block: Block) -> bool | None:
    assert flow.script is not None
    if block.kind == "case":
        if flow.script.is_powershell or ";&" in flow.script.text:  # several arms may run
            return None
        arms = [each for each in flow.script.blocks if each.kind == "case" and each.header == block.header]
        *earlier, own = (_matches(flow, arm) for arm in arms[: arms.index(block) + 1])
        return all_hold([*map(_not, earlier), own])
    if block.kind != "branch":
        is_first = len(block.guard) == 1 and block.guard[0].inside("&&", "||") in (None, *block.guard[0].blocks[:-2])
        answer = _holds(flow, block.guard, len(block.guard[0].blocks) - 1) if is_first else None
        return answer if block.kind == "&&" else _not(answer)
    answers = [True if block.keyword == "else" else _test_of(flow, block)]
    while block.keyword in ("elif", "else"):
        block = next(each for each in flow.script.blocks if each.kind == "branch" and each.end == block.header)
        answers.append(_not(_test_of(flow, block)))
    return all_hold(answers)


def _not(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def _joined(before: bool | None, operator: str, own: bool | None) -> bool | None:
    return all_hold([before, own]) if operator == "&&" else _not(all_hold([_not(before), _not(own)]))


def _matches(flow: Flow, arm: Block) -> bool | None:
    subject, *patterns = arm.words
    return _not(all_hold([_not(True if each.literal == "*" else _fits(flow, subject, each)) for each in patterns]))


def _test_of(flow: Flow, block: Block) -> bool | None:
    last = block.guard[-1] if block.guard else None
    condition = last and last.inside("condition")
    return _holds(flow, block.guard, last.blocks.index(condition) + 1) if last and condition else None


def _holds(flow: Flow, commands: list[Command], depth: int) -> bool | None:
    """For tests joined by `&&` and `||`. `depth` is how many blocks stand around them all."""
    answer = None
    for command in commands:
        kinds = [block.kind for block in command.blocks[depth:]]
        if "substitution" in kinds:
            continue
        if any(kind not in _JOINTS for kind in kinds):
            return None
        words = command.words[1:] if command.name == "test" else command.words[1:-1]
        own = _test(flow, words, command.name == "[[") if command.name in ("[", "[[", "test") else None
        own = _not(own) if "negated" in kinds else own
        operator = next((kind for kind in kinds if kind in ("&&", "||")), None)
        answer = _joined(answer, operator, own) if operator else own
    return answer


def _test(flow: Flow, words: list[Word], has_patterns: bool) -> bool | None:
    signs = [word.literal for word in words]
    for operator, spellings in (("||", ("||", "-o")), ("&&", ("&&", "-a"))):
        if (at := next((at for at, sign in enumerate(signs) if at and sign in spellings), 0)) > 0:
            return _joined(_test(flow, words[:at], has_patterns), operator, _test(flow, words[at + 1 :], has_patterns))
    if signs[:1] == ["!"]:
        return _not(_test(flow, words[1:], has_patterns))
    if len(words) == 1 or (len(words) == 2 and signs[0] in ("-n", "-z")):
        text = _text(flow, words[-1])
        is_text = not flow.frame.is_powershell or text == ""  # there a word may stand for `$false` or 0
        return None if text is None or not is_text else bool(text) != (signs[0] == "-z")
    if len(words) == 3 and signs[1] in ("=", "==", "!="):
        answer = _fits(flow, words[0], words[2], has_patterns and not flow.frame.is_powershell)
        return _not(answer) if signs[1] == "!=" else answer
    return None


def _fits(flow: Flow, subject: Word, wanted: Word, is_pattern: bool = True) -> bool | None:
    text, other = _text(flow, subject), _text(flow, wanted)
    if text is None or other is None:
        return None
    if flow.frame.is_powershell:
        return text.lower() == other.lower()
    is_quoted = all(getattr(part, "quoted", False) for part in wanted.parts)
    if not is_pattern or is_quoted:
        return text == other
    has_quoted_marks = any(isinstance(p, Chars) and p.quoted and set(p.text) & set("*?[") for p in wanted.parts)
    is_plain = not (has_quoted_marks or set(other) & set("(^\\") or "[:" in other) and other.count("*") < 5
    return fnmatchcase(text, other) if is_plain else None


def _text(flow: Flow, word: Word) -> str | None:
    """Code that the script takes in may have changed any variable but its arguments."""
    assert flow.script is not None
    if word.literal is not None or any(isinstance(part, Computed) for part in word.parts):
        return word.literal
    names = [part.name for part in all_parts(word.parts) if isinstance(part, Variable) and not part.name.isdigit()]
    for each in flow.script.named("source", ".", "eval") if names else ():
        bindings = (flow.script.bindings.get(name, ()) for name in names)
        if each.start < word.start and not all(some and some[0].at > each.start for some in bindings):
            return None
    return flow.word(word).text
