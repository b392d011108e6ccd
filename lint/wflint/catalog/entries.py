"""What one action or program is and does: its file in the catalog, read on first use."""

from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Any, Literal, NotRequired, TypedDict, cast

from wflint.catalog import private
from wflint.catalog.security import Security
from wflint.catalog.upkeep import Upkeep
from wflint_schemas import catalog_file, catalog_names

# Under `does` the name of a class in `wflint.effects`, whose `Fact` and `Given` attributes name the other keys.
EffectEntry = Mapping[str, Any]
# What something may do beyond its listed effects. `Unpack`: bring in files that it does not name. `Replace`: swap the
# checked-out files for others. `SetEnv` stands for outputs too, and `UseDevice` for any work on an accelerator.
OpaqueKind = Literal["WriteFile", "Unpack", "Replace", "SetEnv", "UseDevice", "UseToken", "Upload"]


# Code runs in a container, a virtual machine or on another host, which may see the files that it was started among.
Elsewhere = Literal["with files", "apart"]


class Launch(TypedDict, total=False):
    """How a program runs the rest of its command line."""

    after: int  # how many operands of its own come first
    option: str  # the options, apart by `|`, whose value is the program, as for `python -m`
    unless: list[str]  # the options with which it runs nothing
    until: list[str]  # the words that end the command
    fills: list[str]  # it adds operands, or puts them where the value of one of these options or `{}` stands
    may: bool  # it need not run the command at all
    elsewhere: Elsewhere
    joins: bool  # a shell parses the words again, or reads its input if there are none
    assigns: bool  # `NAME=value` may stand before the program


class Interpreter(TypedDict, total=False):
    """How a program runs code: the file in its first operand, the text after an option, or its input."""

    language: str
    option: str  # a regular expression
    input_option: str  # with it the code is its input, and its operands are arguments
    suffixes: list[str]


class Filter(TypedDict):
    """What a program makes of the text that it reads. A form is one of `Origin.form`; None ends the flow."""

    form: str | None
    forms: NotRequired[dict[str, str | None]]  # by option
    program: NotRequired[Literal["pattern", "code", "sets", "selector"]]  # what its first operand is
    takes_text: NotRequired[bool]  # its operands are the text, not files
    only_without_operands: NotRequired[bool]


class Printed(TypedDict, total=False):
    """What a command prints if its text has a match of `matching`."""

    matching: str
    authored: str  # a contributor's text, named by this phrase
    is_record: bool  # JSON that describes a pull request or an issue
    selector: list[str]  # the options that pick from that JSON
    is_credential: bool


class Output(TypedDict):
    """What some outputs of an action hold."""

    names: list[str]  # globs
    authored: NotRequired[str]  # a contributor's text, named by this phrase
    where: NotRequired[dict[str, list[str]]]  # only if these inputs have one of these values
    or_before: NotRequired[int]  # and always before this major version
    escaped_from: NotRequired[int]  # the major version from which it quotes that text for a shell
    inputs: NotRequired[list[str]]  # the text of these inputs
    form: NotRequired[str]
    unless_narrow: NotRequired[str]  # an input with a regular expression that may vouch for the text
    is_masked: NotRequired[bool]  # a credential that the action masks
    mask_switch: NotRequired[str]
    masks_from: NotRequired[int]  # the major version from which that switch is on by default


class StoredToken(TypedDict):
    """How an action is given a long-lived token for a registry that also offers trusted publishing."""

    registry: str
    input: str
    elsewhere: list[str]  # the inputs that may name another registry


class ChangeFilter(TypedDict):
    """The inputs in which an action takes patterns for changed files."""

    yaml: list[str]
    lines: list[str]
    takes_folders: bool  # a pattern that matches a folder matches all in it
    unless: list[str]  # the inputs with which the patterns mean something else
    all_must_match: NotRequired[str]  # without this input any one pattern is enough, even a negated one


class ActionInterface(TypedDict, total=False):
    """What an action takes and gives at every ref. Without `inputs` or `outputs`, it may have any."""

    using: str
    inputs: list[str]
    required: list[str]  # this and the next three name inputs, which `inputs` need not repeat
    deprecated: list[str]
    booleans: list[str]
    strict: list[str]  # switches that fail on anything but `true` and `false`
    outputs: list[str]


class Entry(TypedDict, total=False):
    """An action, a program or a subcommand. It inherits from its parent command, and from what it is `like`.

    Lists of effects, options and opaque kinds add up; any other key overrides.
    """

    source: str
    like: str
    effects: list[EffectEntry]
    security: Security
    never: list[OpaqueKind]  # of what an unknown one may do
    may: list[OpaqueKind]
    judges: bool  # it does no work, and can fail on what it is given: so a gate may be made of it
    systems: list[str]  # the only ones that it works on, spelt as `runner.os` is
    systems_if: list[str]  # an action fails on other systems only under these conditions
    needs_daemon: bool  # it fails on a machine with no Docker daemon

    image_files: list[str]  # the names under which it looks for a Dockerfile
    ignore_files: list[str]  # the names of the file that keeps others out of a build context

    # Programs
    commands: dict[str, "Entry"]  # by names apart by `|`; '' holds where none is given, and `*` for any other
    valued: list[str]  # the options that take a value
    parameters: list[str]  # it takes options as PowerShell's cmdlets do, and these by position too
    option_marks: str  # the characters that start an option, if not `-` alone
    directory: list[str]  # the options that change its working directory
    role: Literal[
        "test", "build", "quiet"
    ]  # gives a verdict on the code; makes something; is not run for its exit code
    is_linter: bool  # its verdict comes from reading the code, not from running it
    only_compiles: bool  # it runs nothing that it builds, unless a target of the project does
    ends_loops: bool  # as a loop's test it reads input or watches a process, so the loop ends with that
    is_builtin: bool
    is_in_project: bool  # it is usually run by a path in the repository
    is_module: bool  # it is run by `python -m`, and its name alone means nothing
    cache_folder: str  # how the folder ends that it names when asked for its cache
    launches: Launch
    interprets: Interpreter
    code_options: list[str]  # those whose value it hands to a shell
    login_options: list[str]  # with which that shell starts in a home folder
    container: Literal["runs", "creates", "enters"]
    checks_terminal: bool  # it refuses to attach an input that is no terminal to a container that has one
    runs_task: Literal["make", "package"]  # a target of a Makefile, or a script of `package.json`
    picks_packages: list[str]  # the options that run a script in other packages of a workspace
    script: str  # the script of `package.json` that it runs, where that is not its own name
    runs_programs: bool  # it takes a name that is no script for an installed program
    shares_scripts: bool  # it looks for a script with a `:` in the other packages of a workspace too
    runs_installed: bool  # it launches a program among the project's dependencies
    syncs: bool  # it first installs those that are missing
    npm_package: str  # the one that brings it, if that has another name
    project_variables: list[str]  # with one of these set it may read another manifest, or none
    rewrites: list[str]  # the manifests and lock files that it may write without naming them
    runs_python: list[str]  # it starts the first Python script among its words, or the module after one of these
    adds_options: list[str]  # to that script's own
    changes_mode: bool  # of the files that it names
    makes_environment: bool  # for the Python that runs it
    filter: Filter
    prints: list[Printed]
    # It prints several lines if an argument matches the one expression and none the other. `<>` is an expansion.
    prints_lines: dict[Literal["with", "unless"], str]
    keeps_options: list[str]  # it passes no option before `--` to its script; those listed mean something to itself
    own_options: list[str]  # those that mean nothing to what it starts, and so must come before its first operand
    installs_programs: bool  # it is a package manager of the system
    keeps_lines: bool  # it prints several lines if it reads several
    switches: list[str]  # the options that take no value, where any other may
    activates: bool  # it changes the variables of the shell that runs it
    provides: str  # the `purpose` for which later commands then need no variable, or the variable that it replaces
    is_offline: bool  # it needs none of the variables that its program reads
    needs_no_token: list[str]  # it works without one under these conditions, which are written as an effect's `if`
    also_reads_in: str  # selects the folders where it looks for a file that is not at the path given
    takes_url: bool  # an operand may be a URL, which then names the repository
    prints_path: Literal["directory", "parent", "absolute", "joined"]  # its directory, or that form of its operands
    token_variables: list[str]  # it has a GitHub token only if one of these is set, and takes the first
    passes_input: bool  # it prints what it reads, and succeeds whatever that is
    takes_paths: bool  # its operands are files, and it expands no pattern itself
    takes_no_command: bool  # its operands are no command for it to run
    must_succeed: bool  # though it is no test or build, what follows is wrong without it
    insecure_options: list[str]  # that turn certificate checks off
    tls_setting: str  # the setting that turns certificate checks off when it is false
    verifies: bool  # it checks a file's hash or signature

    # Actions
    interface: ActionInterface  # comes before the table of its releases
    code_inputs: dict[str, str]  # the inputs that it runs, with their language
    code_parameters: list[str]  # the names that its JavaScript is given
    code_shell: str  # how it starts the first of those, as a `shell` key would say or `none`, where it is followed
    shell_input: str  # the input that picks another shell
    runs_elsewhere: Elsewhere
    runs_lines: bool  # each line of that code is a script of its own
    directory_input: str  # the input that says where that code starts
    container_input: str  # the input with options for the `docker run` that runs that code
    outputs: list[Output]
    exports: list[str]  # globs of all the variables that it sets for later steps
    literal_inputs: list[str]  # those that it hands to no shell
    change_filter: ChangeFilter
    flag_outputs: list[str]  # globs of those that hold `true` or `false`; `!` takes some out
    uses_oidc: bool  # beyond its listed effects; assumed unless it lists a `UseToken` or never has one
    makes_app_token: bool
    credential_file: dict[Literal["name", "if"], str]  # one that it leaves in the workspace, and on what condition
    stored_token: StoredToken
    is_report: bool  # it only passes results on to people
    installs_python: dict[Literal["version", "architecture"], str]  # the inputs that pick one of GitHub's builds
    upkeep: Upkeep  # read through `upkeep()`, which does not follow `like`
    cache_store: str  # where its cache entries are kept
    other_store_sign: str  # it may use another store on a machine that is not GitHub's, or in a file with this text


class Family(TypedDict):
    """What holds for all actions whose name matches one of some globs."""

    names: list[str]
    entry: Entry


UNKNOWN: Entry = {}
_ADDING = ("effects", "valued", "directory", "never", "may", "prints")
_OPAQUE_PROGRAM: frozenset[OpaqueKind] = frozenset({"WriteFile", "SetEnv", "UseDevice"})
_OPAQUE_ACTION: frozenset[OpaqueKind] = _OPAQUE_PROGRAM | {"UseToken", "Upload"}


def _merged(base: Mapping[str, Any], own: Mapping[str, Any]) -> Entry:
    found = {**base, **own} | {key: [*base[key], *own[key]] for key in _ADDING if key in base and key in own}
    if "may" in base and "never" in own:
        found["may"] = [kind for kind in found["may"] if kind not in own["never"]]
    if "commands" in base and "commands" in own:
        found["commands"] = base["commands"] | own["commands"]
    return cast(Entry, found)


@lru_cache(maxsize=4096)
def program(name: str) -> Entry:
    """By the name that it is run by, with or without a version, as `python3.12`. `UNKNOWN` if it has no entry."""
    described = private.in_use.programs
    if name not in described and (plain := name.rstrip("0123456789.")) in described:
        name = plain
    return _described(name, described, built_in_program)


def _described(name: str, described: Mapping[str, Any], built_in: Callable[[str], Entry]) -> Entry:
    """A config's entry adds to the one that it is `like`, or else to the built-in one of its name."""
    if name not in described:
        return built_in(name)
    own, others = described[name], {key: each for key, each in described.items() if key != name}
    like = own.get("like", name)
    base = _described(like if like in described else like.lower(), others, built_in)
    return _merged(base, {"source": "The config.", **own})


def built_in_program(name: str) -> Entry:
    if (builtin := catalog_file("builtins")["entries"].get(name)) is not None:
        return _merged({"is_builtin": True}, builtin)
    known = catalog_names("programs")
    if name not in known and (name := name.rstrip("0123456789.")) not in known:
        return UNKNOWN
    own: Entry = catalog_file(f"programs/{name}")
    return _merged(built_in_program(own["like"]), own) if "like" in own else own


@cache
def _cmdlets() -> dict[str, tuple[str, Entry]]:
    found: dict[str, tuple[str, Entry]] = {}
    for names, own in catalog_file("cmdlets")["entries"].items():
        spellings, entry = names.split("|"), _merged({"is_builtin": True, "parameters": []}, own)
        found |= {spelling.lower(): (spellings[0], entry) for spelling in spellings}
    return found


def cmdlet(name: str) -> tuple[str, Entry] | None:
    """The proper name and the entry of a PowerShell cmdlet or `.Method`, by any of its names in lower case."""
    return _cmdlets().get(name)


@cache
def _subcommands(path: tuple[str, ...]) -> dict[str, Entry]:
    parent = _subcommands(path[:-1])[path[-1]] if path[1:] else program(path[0])
    inherited = {key: value for key, value in parent.items() if key not in ("commands", "launches")}
    commands = parent.get("commands", {})
    return {name: _merged(inherited, own) for names, own in commands.items() for name in names.split("|")}


def subcommand(path: tuple[str, ...]) -> Entry | None:
    """Such as `("uv", "pip", "install")`. The entry before the last word must have `commands`."""
    return _subcommands(path[:-1]).get(path[-1])


@lru_cache(maxsize=4096)
def action(name: str) -> Entry:
    """By `owner/name[/path]` in lower case. Being `like` another action makes its paths like that one's too."""
    described, repository = private.in_use.actions, "/".join(name.split("/")[:2])
    if name not in described and (like := described.get(repository, {}).get("like")):
        described = {**described, name: {"like": like + name[len(repository) :]}}
    return _described(name, described, built_in_action)


def built_in_action(name: str) -> Entry:
    known, found = catalog_names("actions"), UNKNOWN
    for family in reversed(cast(list[Family], catalog_file("action_families")["families"])):
        if any(each.strip("*").partition("*")[0] in name and fnmatchcase(name, each) for each in family["names"]):
            found = _merged(found, family["entry"])
    file = name.replace("/", "+")
    whole = "+".join(file.split("+")[:2])
    own: Entry = catalog_file(f"actions/{file if file in known else whole}") if {file, whole} & known else UNKNOWN
    if "like" in own:
        return _merged(built_in_action(own["like"] + ("" if file in known else name[len(whole) :])), own)
    return _merged(found, own) if file in known else found


def written_action(name: str) -> Entry:
    """The action's own file alone, without what its name suggests and what it inherits."""
    file = name.replace("/", "+")
    own: Entry = catalog_file(f"actions/{file}") if file in catalog_names("actions") else UNKNOWN
    return _merged(own, private.in_use.actions[name]) if name in private.in_use.actions else own


def opaque_kinds(entry: Entry, is_action: bool = False) -> frozenset[OpaqueKind]:
    """What it may do beyond its listed effects."""
    unknown = _OPAQUE_ACTION if is_action else _OPAQUE_PROGRAM
    return unknown.difference(entry.get("never", ())).union(entry.get("may", ()))


def action_names() -> frozenset[str]:
    """Of the actions that have a written entry, as their files are named."""
    return catalog_names("actions")
