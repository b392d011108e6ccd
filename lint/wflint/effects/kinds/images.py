"""Building images, building in containers, and clearing containers away."""

from wflint.effects.effect import Effect, Fact, Operand, operand, operands
from wflint.effects.kinds.guards import Fallible
from wflint.effects.texts import Line


def entries_of(given: list[Operand]) -> list[Line]:
    """One for each use of an option, or each line of an input."""
    return [line for each in given for line in each.lines if line.value.text != ""]


class BuildImage(Fallible):
    """A container image is built. Where the catalog names no `context`, it is unknown from what."""

    tags = operands()
    contexts = operands()
    file = operand()
    target = operands()
    arguments = operands()
    secrets = operands()
    named_contexts = operands()
    platforms = operands()
    cache_from = operands()
    cache_to = operands()
    exporters = operands()  # the inputs or options that take the image out of its builder
    more_options = operands()  # the inputs or options that bring in others, or more files
    own_commit = Fact("")  # the context that stands for the run's commit, which the builder fetches by itself
    implied_secrets = Fact[list[str]]([])

    @property
    def is_open(self) -> bool:
        """Whether it may be given options that do not show."""
        if self.invocation is None:
            return self.step.inputs.is_open or bool(self.more_options)
        return len(self._operands) != 1 or bool(self.more_options)

    @property
    def _operands(self) -> list[Operand]:
        return [each for each in self.contexts if (each.word and each.word.prefix) or each.value.text != ""]

    @property
    def context(self) -> Operand | None:
        """Among words that may hold options, it is the only one that is written out."""
        found = self._operands
        if len(found) > 1:
            found = [each for each in found if each.word and each.word.literal is not None]
        if not found and self.own_commit:
            return Operand(self, None, default=self.own_commit)
        return found[0] if len(found) == 1 else None


class UseBuilder(Effect):
    """Later images are built in a container of their own, and reach the machine's Docker only if they are loaded."""

    is_remote = Fact(False)  # it runs on another machine, so this one needs no daemon to build


class BuildInContainer(Effect):
    """On Linux, a tool builds the project in a container that gets only some of the step's variables.

    A setting is an input, or `$NAME` for a variable; of several that are apart by `|`, the first that is given counts.
    """

    project = operand()  # its folder
    config = operand()  # a file that replaces `config_files`
    config_variable = Fact("")  # one that names such a file
    selectors = operands()  # say what is built
    config_files = Fact[list[str]]([])  # those of the project that can pass variables in
    config_table = Fact("")  # a regular expression for the tables there that hold code for the container
    build_files = Fact[list[str]]([])  # those of the project that run inside
    passes = Fact[list[str]]([])  # globs of the variables that go in by themselves
    passing = Fact[list[str]]([])  # the settings that name more
    code = Fact[list[str]]([])  # the settings that hold shell code for the container
    reads = Fact[list[str]]([])  # globs of variables that mean something only to the programs inside
    selecting = Fact[list[str]]([])  # settings that say what is built
    on_host = Fact("")  # a regular expression for what is built with no container
    advice = Fact("")  # how to pass the variable `{}`


class StopContainer(Effect):
    """Containers are stopped or removed: those in `names`, or else any."""

    names = operands()
    removes = Fact(False)
