"""Check a command's words against the options that its program really has."""

import re
from collections.abc import Iterator

from wflint.catalog.interfaces import Interface
from wflint.effects.frames import Invocation, Option
from wflint.effects.kinds.code import UseProgram
from wflint.shell.words import Variable, Word
from wflint.source.file import Problem
from wflint.source.severity import Severity
from wflint.wording import code, did_you_mean

_DASHES = "\u2013\u2014\u2212"  # which editors and web pages put in place of `-` and `--`
_SHORTEST_GUESS = 6  # with its dashes: below that, one letter makes another word


def may_hold_options(word: Word) -> bool:
    """Whether it is computed, and could turn out to be an option or several words."""
    if word.literal is not None:
        return False
    is_list = any(isinstance(part, Variable) and "@" in (part.name, part.subscript) for part in word.parts)
    return not word.prefix or is_list or (word.prefix.startswith("-") and "=" not in word.prefix)


def is_open(invocation: Invocation) -> bool:
    """Whether it may be given options that cannot be seen."""
    values = {id(option.value) for option in invocation.options}
    if any(each.name == "xargs" for each in invocation.launchers):
        return True
    return any(may_hold_options(word) for word in invocation.words[1:] if id(word) not in values)


def has_doubtful_words(invocation: Invocation) -> bool:
    """A cheap test: false if each option is one that the program has, with its value, and no operand has a dash."""
    if invocation.interface is None or invocation.only_informs:
        return False
    for flag, _, value, known in invocation.options:
        kind = known.kind_of(flag) if known else None
        if kind is None or (kind == "valued" and (value is None or value.prefix.startswith("--"))):
            return True
    return any(word.prefix.startswith(tuple(_DASHES)) for word in invocation.operands)


def option_problems(use: UseProgram) -> Iterator[Problem]:
    """Misspelt options, options without their value, and options that reach another program than was meant."""
    invocation, seen = use.invocation, set()
    for option in invocation.options:
        if option.word not in seen:
            seen.add(option.word)
            if problem := _misspelt(use, option) or _kept_from_script(use, option):
                yield problem
        if problem := _without_value(use, option):
            yield problem
    yield from _past_operand(use)
    known = invocation.current_interface
    for word in invocation.operands if known else ():
        name = word.prefix.partition("=")[0].lstrip(_DASHES + "-")
        if known and word.prefix[:1] and word.prefix[0] in _DASHES:
            for flag in [each for each in (f"--{name}", f"-{name}") if each in known.options][:1]:
                message = (
                    f"{code(word.prefix)} starts with a typographic dash, so {code(known.title)} takes it for no option"
                )
                yield Problem("arguments", use.given(word).span, message, f"write {code(flag)}")


def _past_operand(use: UseProgram) -> Iterator[Problem]:
    """An option of a launcher that stands right after its image, or anywhere after its script."""
    invocation, own = use.invocation, use.entry.get("own_options", ())
    first = invocation.first_argument
    if not own or first is None or first.literal is None:
        return
    before = invocation.words[invocation.words.index(first) - 1]
    if before.prefix.startswith("-") and invocation.interface and not invocation.interface.kind_of(before.prefix):
        return  # it may be the value of an option that another version has
    rest = invocation.words[invocation.words.index(first) + 1 :]
    for word in rest[:1] if "container" in use.entry else rest:
        flag = word.prefix.partition("=")[0]
        if flag in own and not any(each.flag == flag and each.interface for each in invocation.options):
            message = (
                f"{code(flag)} stands after {code(first.literal)}, so {code(invocation.title)} passes it on unread"
            )
            help = f"move it before {code(first.literal)}"
            yield Problem("arguments", use.given(word).span, message, help, severity=Severity.WARNING)


def _misspelt(use: UseProgram, option: Option) -> Problem | None:
    known, flag = option.interface, option.word.prefix.partition("=")[0]
    is_whole = option.word.literal is not None or "=" in option.word.prefix
    if known is None or not is_whole or known.meanings(flag) or "runs_task" in use.entry:
        return None
    if (guess := _meant(known, flag)) is None:
        return None
    span, text = use.given(option.word).span, use.frame.text
    if text.source_of(option.word).startswith(flag):
        span = text.scalar.span_of(option.word.start, option.word.start + len(flag))
    return Problem(
        "arguments",
        span,
        f"{code(known.title)} has no option {code(flag)}",
        did_you_mean(guess),
        replacement=guess if span.text == flag else None,
        severity=Severity.WARNING,
    )


def _meant(known: Interface, flag: str) -> str | None:
    """The option that a flag misses by its dashes or by one letter. Any other may belong to another version."""
    if not flag.startswith("--"):
        return f"-{flag}" if f"-{flag}" in known.options and _is_no_cluster(known, flag) else None
    plain = "--" + flag.lstrip("-").replace("_", "-").lower()
    spellings = {each.replace("_", "-"): each for each in known.options}
    if plain in spellings or len(flag) < _SHORTEST_GUESS:
        return spellings.get(plain)
    if flag.startswith("--no-") and known.meanings(flag.replace("no-", "", 1)):
        return None
    return next((each for each in known.options if _is_one_slip(flag, each)), None)


def _is_no_cluster(known: Interface, flag: str) -> bool:
    """Whether `-name` cannot be read as short options, the last of which may have its value attached."""
    kinds = (known.kind_of(f"-{letter}") for letter in flag[1:])
    return len(flag) > 3 and not known.is_lenient and next((k for k in kinds if k != "switches"), "") is None


def _is_one_slip(flag: str, known: str) -> bool:
    """One letter is missing, added or wrong, or two are swapped. Another digit makes another option."""
    if abs(len(flag) - len(known)) > 1 or len(set(flag) ^ set(known)) > 2:
        return False
    if re.sub(r"\D", "", flag) != re.sub(r"\D", "", known):
        return False
    at = next(
        (at for at, pair in enumerate(zip(flag, known, strict=False)) if pair[0] != pair[1]), min(len(flag), len(known))
    )
    one, other = flag[at:], known[at:]
    is_wrong_letter = one[1:] == other[1:] and len(flag) > _SHORTEST_GUESS + 2
    return one[1:] == other or one == other[1:] or is_wrong_letter or (one[1::-1] + one[2:]) == other


def _without_value(use: UseProgram, option: Option) -> Problem | None:
    known, value = option.interface, option.value
    if known is None or known.kind_of(option.flag) != "valued" or known.is_lenient:
        return None
    name, span = f"{code(option.flag)} of {code(known.title)}", use.given(option.word).span
    if value is None:
        is_last = option.word.literal is not None and not any(each.name == "xargs" for each in use.invocation.launchers)
        return (
            Problem("arguments", span, f"{name} needs a value, and the command ends", "give it one")
            if is_last
            else None
        )
    if value.start < option.word.end:
        return None
    if value.literal and value.literal.startswith("--") and value.literal.partition("=")[0] in known.options:
        is_bare = use.frame.text.source_of(value) == value.literal
        message = f"{name} needs a value, and what follows is the option {code(value.literal)}"
        return Problem("arguments", span, message, "give it one", severity=Severity.WARNING) if is_bare else None
    return None


def _kept_from_script(use: UseProgram, option: Option) -> Problem | None:
    """Before `--`, an option that the package manager does not know reaches the script only as a variable."""
    known, flag = option.interface, option.flag
    if known is None or not use.entry.get("keeps_options") or not flag.startswith("--"):
        return None
    if known.meanings(flag) or known.meanings(flag.replace("no-", "", 1)) or flag in use.entry["keeps_options"]:
        return None
    if any("npm_config_" in frame.text.text.lower() for frame in use.run.resolved.frames):
        return None
    return Problem(
        "arguments",
        use.given(option.word).span,
        f"{code(known.title)} keeps {code(flag)} for itself, so the script is run without it",
        f"put `--` before {code(flag)}",
        severity=Severity.WARNING,
    )


def redirected_requirements(use: UseProgram) -> Iterator[Problem]:
    """`name>=1` and `name<2`, whose sign the shell takes for a redirection."""
    text = use.frame.text
    ends = {word.end: word for word in use.invocation.operands}
    for redirect in use.invocation.command.redirects:
        word, target = ends.get(redirect.start), redirect.word.prefix
        if word and redirect.operator in ("<", ">") and re.match(r"=|\d+(\.|$)", target):
            last = redirect
            for each in use.invocation.command.redirects:  # as in `name>=1,<2`
                last = each if each.start == last.word.end else last
            span = text.scalar.span_of(word.start, last.word.end)
            written, is_read = text.text[word.start : last.word.end], "<" in (redirect.operator, last.operator)
            outcome = (
                "the command fails" if is_read else f"any version will do, and the output goes to a file {code(target)}"
            )
            yield Problem(
                "redirect",
                span,
                f"the shell reads the {code(redirect.operator)} in {code(written)} as a redirection, so {outcome}",
                "put the requirement in quotes",
                replacement=f'"{written}"'
                if span.text == written and '"' not in written and text.scalar.style != '"'
                else None,
            )
