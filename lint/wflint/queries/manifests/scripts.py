"""Whether a script of the repository can be started, and accepts its arguments."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from wflint.effects.effect import Operand
from wflint.effects.frames import Invocation, ending
from wflint.effects.kinds.code import UseProgram
from wflint.effects.kinds.guards import Fallible
from wflint.effects.kinds.manifests import InstallProject
from wflint.effects.paths import FilePath
from wflint.effects.steps import StepRun
from wflint.effects.tracked_files import repository_path, text_file, tracked_file
from wflint.expr.values import Holes, Option, Unknown, to_text
from wflint.project.project import Project, analysis
from wflint.project.python_cli.matching import Argument, Rejection, rejections
from wflint.project.python_cli.model import Program
from wflint.queries.files.changes import file_names
from wflint.queries.files.workspace import Workspace
from wflint.queries.manifests.common import certainty, is_meant_to_work, is_reached, may_differ
from wflint.shell.words import Chars, Placeholder, Substitution, Variable, Word
from wflint.source.file import Problem, SourceFile
from wflint.wording import code, did_you_mean, listing, nearest

_MAX_ALTERNATIVES = 16
_MAX_WORDS = 200
_ANY = Argument(None, may_split=True)


class _Run(NamedTuple):
    """A Python file that a command runs, the word that names it, and the words that it gets."""

    path: FilePath
    file: SourceFile
    name: Operand
    arguments: list[Operand]


def check_arguments(project: Project, run: StepRun) -> Iterator[Problem]:
    for invocation in run.resolved.invocations:
        if not (invocation.script_file or invocation.launcher or "runs_python" in invocation.entry):
            continue
        use = Fallible(run, {}, invocation)
        script = _python_run(use, invocation) if invocation.words else None
        if script is None or not (outline := _program(project, script.file, True)) or not is_meant_to_work(use):
            continue
        # Most commands are right, which the outline shows at a fraction of the cost.
        program = _program(project, script.file, False) if any(_rejected(use, script, outline)) else None
        if program and not may_differ(use, script.path / "..", posixpath.basename(script.path)):
            yield from _rejected(use, script, program)


def _python_run(use: Fallible, invocation: Invocation) -> _Run | None:
    words, entry, launcher = invocation.words, invocation.entry, invocation.launcher
    if "runs_python" in entry:
        # The launcher's own options are too many to list, but none of their values ends as a script does.
        starts = ((at, word.prefix in entry["runs_python"]) for at, word in enumerate(words[1:], 1))
        at, is_module = next((each for each in starts if each[1] or ending(words[each[0]]).endswith(".py")), (0, False))
        if not at or invocation.has("--no_python", "--no-python"):
            return None
        word = next(iter(words[at + is_module :]), None)
    elif launcher and _is_python(launcher) and launcher.has("-m"):
        word, is_module = None if entry else words[0], True
    elif invocation.script_file is words[0]:
        word, is_module = words[0] if ending(words[0]).endswith(".py") else None, False
    else:
        word, is_module = invocation.script_file if _is_python(invocation) else None, False
    if word is None or len(words) > _MAX_WORDS:
        return None
    name = use.given(word)
    for path in _module_paths(use.directory, name.value.text or "") if is_module else [name.path]:
        if file := tracked_file(use.run.place, path):
            return _Run(path, file, name, [use.given(each) for each in words[words.index(word) + 1 :]])
    return None


def _is_python(invocation: Invocation) -> bool:
    return invocation.entry.get("interprets", {}).get("language") == "python"


def _module_paths(folder: FilePath, name: str) -> list[FilePath]:
    stem = name.replace(".", "/") if re.fullmatch(r"\w+(\.\w+)*", name) else ""
    return [folder / f"{top}{stem}{end}" for top in ("", "src/") for end in ("/__main__.py", ".py") if stem]


@analysis
def _program(project: Project, file: SourceFile, is_outline: bool) -> Program | None:
    """None where nothing could be judged."""
    if not re.search(r"argparse|click|import .*(main|cli|parser|_arg)", file.text):
        return None
    from wflint.project.python_cli.reader import outlined, read_program

    def find_module(importer: SourceFile, name: str) -> SourceFile | None:
        """Beside the script or in a folder around it, which is where the root of its package lies."""
        level = len(name) - len(name.lstrip("."))
        stem = name[level:].replace(".", "/")
        folders = project.repository.relative((importer if level else file).path).split("/")[:-1]
        depths = [len(folders) + 1 - level] if level else range(len(folders), -1, -1)
        bases = ["/".join(filter(None, [*folders[:depth], stem])) for depth in depths if depth >= 0]
        found = (text_file(project, base + end) for base in bases for end in ("/__init__.py", ".py") if base)
        return next(filter(None, found), None)

    program = read_program(outlined(file) if is_outline else file, find_module)
    if program is None and is_outline and re.search(r"\.parse_\w*args\(|click", file.text):
        return _program(project, file, False)
    return program if program and not program.parser.is_open else None


def _arguments(word: Word, option: Option) -> list[Argument]:
    """What a program gets for a word that has this value."""
    loose = [each for each in word.parts if not isinstance(each, Chars) and not _is_one_word(each)]
    bare = "".join(each.text for each in word.parts if isinstance(each, Chars) and not each.quoted)
    # Patterns, and the expansions of other shells.
    if re.search(r"[*?\[%^`]|^@", bare) or isinstance(option, Unknown):
        return [_ANY if loose or bare else Argument(None)]
    if isinstance(option, Holes):
        is_plain = option.prefix and not (loose and re.search(r"[\s'\"]", option.prefix))
        return [Argument(option.prefix, True, bool(loose)) if is_plain else Argument(None, False, bool(loose))]
    text = to_text(option)
    is_pasted = any(isinstance(each, Placeholder) for each in word.parts)
    is_list = any(isinstance(each, Variable) and (each.subscript or each.name in ("@", "*")) for each in word.parts)
    if is_list or (is_pasted and re.search(r"[$`\\|;&<>#\n]", text)) or (loose and re.search(r"[*?\[{]|^\s*$", text)):
        return [_ANY]
    if not loose or not re.search(r"[\s'\"]", text):
        return [Argument(text)]
    try:
        return [_ANY] if word.parts[1:] else list(map(Argument, shlex.split(text) if is_pasted else text.split()))
    except ValueError:
        return [_ANY]


def _is_one_word(part: object) -> bool:
    if isinstance(part, Variable):
        return part.quoted and part.name != "@" and part.subscript != "@" and not part.operand
    return bool(part.quote) if isinstance(part, Placeholder) else isinstance(part, Substitution) and part.quoted


def _rejected(use: Fallible, script: _Run, program: Program) -> Iterator[Problem]:
    """A word with several values is taken as unknown, and then with each of them."""
    operands, is_decided = script.arguments, is_reached(use)
    choices = [
        each.value.options if is_decided or (each.word and each.word.literal is not None) else (Unknown(),)
        for each in operands
    ]
    usual = [options[0] if len(options) == 1 else Unknown() for options in choices]
    others = [(at, option) for at, options in enumerate(choices) if options[1:] for option in options if option]
    for varied, option in [(-1, None), *others[:_MAX_ALTERNATIVES]]:
        words = [
            (at, argument)
            for at, each in enumerate(operands)
            if each.word
            for argument in _arguments(each.word, option if at == varied else usual[at])
        ]
        for rejection in rejections(program, [argument for _, argument in words]):
            at = None if rejection.at is None else words[rejection.at][0]
            is_added = rejection.kind == "missing" and rejection.names[0] in use.entry.get("adds_options", ())
            if not is_added and (varied < 0 or (at == varied and rejection.kind in ("unknown", "choice"))):
                yield _problem(use, script, rejection, None if at is None else operands[at], varied < 0)


def _problem(use: Fallible, script: _Run, rejection: Rejection, operand: Operand | None, is_sure: bool) -> Problem:
    kind, parser, _, text, names, parameter, _ = rejection
    who, what = code(script.name.value.text or script.file.path.name), code(parameter.name) if parameter else ""
    guess = nearest(text, names) if kind in ("unknown", "choice") else None
    message, help = {
        "unknown": (f"has no option {code(text)}", "remove it, or add it to the script's parser"),
        "ambiguous": (f"cannot tell whether {code(text)} means {listing(names, 'or')}", "write the option in full"),
        "choice": (
            f"does not accept {code(text)} for {what}" if parameter else f"has no command {code(text)}",
            f"use {listing(names, 'or')}",
        ),
        "no value": (f"gets too few values for {code(text)}", "give the value; join one that starts with `-` by `=`"),
        "surplus": (f"has no use for {code(text) if text else 'an empty argument'}", "remove it"),
        "missing": (f"requires {listing(names, 'or')}", "add it to the command"),
    }[kind]
    span = (operand.value.place_of(text) or operand.span) if operand else script.name.span
    declared = parameter.span.label("declared here") if parameter else parser.span.label("its parser")
    passed = [operand.span.label("passed here")] if operand and not operand.span.overlaps(span) else []
    return Problem(
        "rejected-argument",
        span,
        f"{who} {message}, so it exits with a usage error",
        did_you_mean(guess, help),
        (*passed, declared),
        guess if span.text == text and not passed else None,
        certainty(use, is_sure and rejection.is_sure),
    )


def check_run_bits(project: Project, run: StepRun) -> Iterator[Problem]:
    for invocation in run.resolved.invocations:
        word = invocation.script_file
        if word is None or word is not invocation.words[0] or not _is_started_by_system(invocation):
            continue
        use = Fallible(run, {}, invocation)
        path = use.given(word).path
        inner = repository_path(run.place, path)
        if not inner or _is_executable(project, inner) is not False:
            continue
        if not is_meant_to_work(use) or not (word.literal or is_reached(use)):
            continue
        systems = {each.os for each in run.job_run.runner.possible}
        # Windows has no such bit, and a job that may run there names its shell.
        if systems == {"Windows"} or (not systems - {None, "Windows"} and run.step.shell_setting):
            continue
        if not _may_be_made_executable(use, path) and not may_differ(use, path / "..", posixpath.basename(path)):
            yield Problem(
                "not-executable",
                use.given(word).span,
                f"{code(inner)} is not executable in git, so running it fails with `Permission denied`",
                f"run {code(f'git update-index --chmod=+x {inner}', 200)} and commit, or name its interpreter",
                severity=certainty(use, is_sure=bool(systems - {None, "Windows"})),
            )


@analysis
def _is_executable(project: Project, path: str) -> bool | None:
    return project.repository.is_executable(path)


def _is_started_by_system(invocation: Invocation) -> bool:
    """A launcher may pick an interpreter for all but a shell script, and an image may have one as its entry point."""
    name, launchers = ending(invocation.words[0]), invocation.launchers
    is_plain = all(each.name and "effects" not in each.entry and "interprets" not in each.entry for each in launchers)
    is_shell_script = name.endswith((".sh", ".bash")) and all(each.name for each in launchers)
    is_path = "/" in invocation.words[0].prefix + name and not name.endswith((".ps1", ".bat", ".cmd", ".exe"))
    return is_path and (is_plain or is_shell_script) and not (invocation.frame.is_boundary and not launchers)


def _may_be_made_executable(use: Fallible, path: FilePath) -> bool:
    """A package manager sets the bit on a package's own programs."""
    if path.endswith("js") and any(InstallProject.before(use)):
        return True
    has_own = False
    for earlier in UseProgram.before(use):
        invocation = earlier.invocation
        if invocation.entry.get("changes_mode"):
            has_own = True
            for target in (earlier.given(word).path for word in invocation.operands):
                pattern = re.sub(r"<(?!github\.(workspace|action_path)>)[^>]*>|\{.*\}", "*", target)
                if fnmatchcase(path, pattern) or fnmatchcase(path, f"{pattern}/*") or pattern.startswith("/*"):
                    return True
        elif not invocation.is_opened and "chmod" in file_names(earlier.span.text.replace("--", " ")):
            return True
    return not has_own and Workspace.at(use).is_mentioned("chmod") is not None
