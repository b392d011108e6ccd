"""The properties of a command."""

from collections.abc import Iterator
from functools import lru_cache

from wflint.api import Value
from wflint.catalog import entries
from wflint.effects.branches import is_passed_over
from wflint.effects.containers import container_start
from wflint.effects.flow.script_flow import ScriptFlow
from wflint.effects.frames import ContainerStart, Invocation
from wflint.engine.house.readings import MORE, UNSET, Part, Placed, Subject, as_setting, items_of, known, listed, mapped
from wflint.expr.values import UNKNOWN, Holes, Unknown, concatenate
from wflint.shell.words import Chars, Placeholder, Substitution, Variable, Word


@lru_cache(maxsize=1024)
def named(name: str) -> Value:
    """A program without the version, where the catalog knows the program by both names: `pip3` is `pip`."""
    plain = name.rstrip("0123456789.")
    is_versioned = plain != name and entries.program(name) and entries.program(name) == entries.program(plain)
    return known(plain if is_versioned else name or None)


def is_command(subject: Subject) -> bool:
    """False for a bare assignment, for a dead branch, and for a computed program that follows as what it came to."""
    found = subject.command
    if not found.words or not (found.name or found.inner is None):
        return False
    return not (found.frame.caller or found.command.blocks) or not is_passed_over(_flow(subject), found)


def commands_of(subject: Subject) -> Iterator[Value]:
    """Of a step. Code that cannot be read as commands may run any."""
    resolved = subject.step.resolved
    for each in resolved.invocations:
        if is_command(part := subject._replace(invocation=each)):
            yield Part(part, each.title or "?")
    if any(frame.script is None for frame in resolved.frames):
        yield MORE


def _flow(subject: Subject) -> ScriptFlow:
    return ScriptFlow(subject.place, subject.command.frame)


def _may_split(word: Word) -> bool:
    for part in word.parts:
        if isinstance(part, Placeholder) and not part.quote:
            return True
        if isinstance(part, Variable | Substitution) and not part.quoted:
            return True
        if isinstance(part, Variable) and "@" in (part.name, part.subscript):
            return True
    return False


def _values(subject: Subject, words: list[Word]) -> Iterator[Value]:
    """As the program gets them: what is not quoted falls apart at blanks."""
    flow = _flow(subject)
    for word in words:
        if word.literal is not None:
            yield Value((word.literal,), written=flow.hop(word.start, word.end))
            continue
        value = flow.word(word)
        if not _may_split(word):
            yield value
        elif value.text is not None:
            yield from (Value((text,), value.origins, None, value.written) for text in value.text.split())
        elif any(isinstance(part, Chars) and part.text for part in word.parts):
            yield value
        elif isinstance(only := value.only, Holes):
            whole = (text for part in only.parts if isinstance(part, str) for text in part.split())
            yield from (Value((text,), value.origins, None, value.written) for text in whole if text[0] == "-")
            yield MORE
        else:
            yield MORE


def program(subject: Subject) -> Value:
    command = subject.command
    return Placed(named(command.name).only, lambda: command.frame.text.span_of(command.words[0]))


def args(subject: Subject) -> Value:
    return listed(_values(subject, subject.command.words[1:]))


def _plain_words(subject: Subject) -> Iterator[Value]:
    """Those that are neither options nor, as far as the catalog tells, their values."""
    command = subject.command
    taken = {id(word) for option in command.options for word in (option.word, option.value)}
    found = _values(subject, [word for word in command.words[1:] if id(word) not in taken])
    return (value for value in found if not value.display.startswith("-"))


def operands(subject: Subject) -> Value:
    return listed(_plain_words(subject))


def subcommand(subject: Subject) -> Value:
    command = subject.command
    if command.subcommands and command.subcommands[0] is command.words[1]:
        return next(_values(subject, command.subcommands))
    first = next(_plain_words(subject), UNSET)
    return UNKNOWN if first is MORE else first


def line(subject: Subject) -> Value:
    words = [program(subject), *_values(subject, subject.command.words[1:])]
    joined = concatenate([piece for word in words for piece in (Value.of(" "), word)][1:])
    return Placed(joined.only)


def options(subject: Subject) -> Value:
    command, flow = subject.command, _flow(subject)
    found: dict[str, Value] = {}
    for each in command.options:
        found.setdefault(each.flag, Value((each.flag,), written=flow.hop(each.word.start, each.word.end)))
    # What an interpreter hands to its script is among the operands.
    others = [word for word in command.operands if word.prefix[:1] in ("", "-")]
    for value in _values(subject, others):
        flag = value.display.partition("=")[0]
        if value.text is None and ("?" in flag or len(value.options) > 1):
            found["?"] = MORE
        elif flag.startswith("-") and flag.strip("-"):
            found.setdefault(flag, Value((flag,), value.origins, None, value.written))
    return listed(found.values())


def option_value(subject: Subject, flag: str) -> Value:
    """The last one counts. Of a program that the catalog does not know, it is the word after the flag."""
    if given := subject.command.values_of(flag):
        return as_setting(_flow(subject).word(given[-1]))
    values = list(_values(subject, subject.command.words[1:]))
    for at, value in reversed(list(enumerate(values))):
        if value.text == flag:
            following = values[at + 1 : at + 2]
            is_switch = not following or following[0].display.startswith("-")
            return Value((True,), written=value.written) if is_switch else as_setting(following[0])
        if value.display.startswith(f"{flag}="):
            rest = Unknown("string") if value.text is None else value.text[len(flag) + 1 :]
            return as_setting(Value((rest,), value.origins, None, value.written))
    return UNKNOWN if any(value.display.startswith("?") for value in values) else UNSET


def option_values(subject: Subject) -> Value:
    flags = [each.text for each in items_of(options(subject))]
    return UNKNOWN if None in flags else mapped({flag: option_value(subject, flag) for flag in flags if flag})


def variable(subject: Subject, name: str) -> Value:
    return as_setting(_flow(subject).given_to(subject.command, name))


def script(subject: Subject) -> Value:
    word = subject.command.script_file
    return _flow(subject).word(word) if word else UNSET


def launchers(subject: Subject) -> Value:
    return listed(program(subject._replace(invocation=each)) for each in subject.command.launchers)


def piped_from(subject: Subject) -> Value:
    frame, resolved = subject.command.frame, subject.step.resolved
    before = list(subject.command.command.piped_from)
    for command in before:
        before += command.piped_from
    sources = (resolved.program(frame, each) for each in before if each.words)
    return listed(program(subject._replace(invocation=each)) if each.name else MORE for each in sources)


def file(subject: Subject) -> Value:
    return Value.of(subject.facts.repository.relative(subject.span.file.path))


def _image_of(start: ContainerStart, subject: Subject) -> Value:
    """A container's image, at the word of the command that names it: the last before what the container runs."""
    words = subject.command.words[1:]
    end = words.index(start.command[0]) if start.command and start.command[0] in words else len(words)
    for value in _values(subject, words[:end][::-1]):
        if value.display == start.image and value is not MORE:
            return value
    return known(Unknown("string"), lambda: subject.span)


def pulls_image(command: Invocation) -> bool:
    return "needs_daemon" in command.entry and command.title == f"{command.name} pull" and bool(command.operands)


def image(subject: Subject) -> Value:
    command = subject.command
    if command.entry.get("container") in ("runs", "creates"):
        start = container_start(_flow(subject), command)
        return _image_of(start, subject) if start else UNSET
    return _flow(subject).word(command.operands[-1]) if pulls_image(command) else UNSET
