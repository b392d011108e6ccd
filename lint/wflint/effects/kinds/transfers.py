"""Files that leave a job or enter it: artifacts, caches and releases."""

from functools import lru_cache

from wflint.catalog import entries
from wflint.catalog.entries import EffectEntry
from wflint.catalog.releases import version
from wflint.effects.effect import Effect, Fact, operand, operands
from wflint.effects.path_faults import PathFault, path_fault
from wflint.effects.texts import Line
from wflint.expr.values import UNKNOWN_TEXT, Value
from wflint.model.workflow import Step


def listed_for(step: Step, kind: type[Effect], having: str = "does") -> EffectEntry | None:
    """An effect of the step's action, whatever its conditions, if the catalog lists one with a certain key."""
    return _listed(step.action_name, kind.__name__, having) if step.uses else None


@lru_cache(maxsize=4096)
def _listed(action: str, kind: str, having: str) -> EffectEntry | None:
    listed = entries.action(action).get("effects", ()) if action else ()
    return next((each for each in listed if each["does"] == kind and having in each), None)


class MoveFiles(Effect):
    """What the effects that send or fetch the files under a `path` share."""

    path = operand()

    @property
    def paths(self) -> list[Line]:
        """Each line of its `path`."""
        return path.lines if (path := self.path) else []

    @property
    def path_faults(self) -> list[PathFault]:
        """The lines of its `path` that, as globs, cannot match the files that were meant."""
        return [fault for line in self.paths if (fault := path_fault(line))]

    def _is_from(self, first: list[int]) -> bool | None:
        """Whether the action's version is this one or later. None is unknown, or that no version is given."""
        found = version(self.step.uses) if self.step.uses and first else None
        if found is None or (len(found) < len(first) and list(found) == first[: len(found)]):
            return None
        return list(found) >= first


class Upload(MoveFiles):
    """An artifact is made."""

    name = operand()
    hidden_files = operand()  # the switch that takes them in, where this version leaves them out
    overwrite = operand()
    if_no_files = operand()
    archive = operand()
    takes_globs = Fact(False)  # `path` has one a line, rather than naming a folder
    is_name_expected = Fact(False)  # another action looks for it under its default name
    hides_from = Fact[list[int]]([])  # the first version that leaves hidden files out
    unique_from = Fact[list[int]]([])  # the first version that refuses a name that is taken

    @property
    def artifact(self) -> Value:
        """The name that the artifact gets. It is unknown for an unarchived file, which is named after itself."""
        if self.name is None or self.step.inputs.is_open or (self.archive and not self.archive.is_on):
            return UNKNOWN_TEXT
        name = self.name.value
        return Value.of(self.listed["name"].partition("|=")[2]) if name.text == "" else name

    @property
    def written_name(self) -> Line | None:
        """The artifact's name with the input that gives it. None where it has the default name."""
        return Line.whole(self.artifact, self.name.text) if self.name and self.name.text else None

    @property
    def skips_hidden_files(self) -> bool:
        """Whether this version leaves hidden files out, and the step says nothing about them."""
        is_silent = self.hidden_files is not None and self.hidden_files.text is None and not self.step.inputs.is_open
        return is_silent and self._is_from(self.hides_from) is True

    @property
    def adds_to_artifact(self) -> bool:
        """Whether this version adds its files to an artifact of the same name, where later ones fail."""
        return self._is_from(self.unique_from) is False

    @property
    def may_overwrite(self) -> bool:
        """Whether it may replace an artifact of the same name."""
        return self.overwrite is not None and self.overwrite.value.text != "false"

    @property
    def tolerates_no_files(self) -> bool:
        """Whether the step says that there may be nothing to upload."""
        return self.if_no_files is not None and self.if_no_files.value.text == "ignore"


class Download(MoveFiles):
    """Artifacts are unpacked into a folder."""

    name = operand()
    pattern = operand()
    run_id = operand()
    token = operand()  # without which `run_id` is ignored, if the entry names one
    other_source = operand()  # any other input that takes artifacts which this run need not upload
    merge = operand()  # the switch that puts several artifacts into one folder
    is_of_other_run = Fact(False)  # even without `run_id`
    lone_unnested_from = Fact[list[int]]([])  # the first version that gives a lone artifact no folder of its own

    @property
    def is_of_own_run(self) -> bool:
        """Whether it takes what the same run uploads."""
        return not (self.is_of_other_run or (self.run_id and not self.ignores_run_id) or self.other_source)

    @property
    def ignores_run_id(self) -> bool:
        """Whether it names a run but lacks the token to reach it, and so looks in its own."""
        return self.run_id is not None and "token" in self.listed and self.token is None

    def nests(self, count: int) -> bool:
        """Whether it puts this many artifacts each into a folder of its own."""
        if self.name or self.merge or "merge" not in self.listed:
            return False
        return count > 1 or (count == 1 and self._is_from(self.lone_unnested_from) is False)


class PickFiles(Effect):
    """Files are taken from a `folder`, or by `patterns`, without a look into the folders that lie there."""

    folder = operand()
    patterns = operands()


class CacheRestore(MoveFiles):
    """A cache is restored. One that an action keeps for itself has no `key` and no `path`."""

    key = operand()
    restore_keys = operand()
    must_hit = operand()

    # For a setup action, which makes its key from files. Each table is by the value of `switch`.
    switch = operand()
    hashed = operand()  # the input that names other files
    lock_files = Fact[dict[str, list[str]]]({})
    last_resorts = Fact[dict[str, str]]({})  # what is tried where `hashed` matches nothing
    stores = Fact[dict[str, str]]({})  # the kind of packages of which only the downloads are kept
    needs_lock_file = Fact(False)  # the step fails without one


class CacheSave(MoveFiles):
    """A cache is saved. One that an action keeps for itself has no `key` and no `path`."""

    key = operand()
    is_for_any_system = operand()
    is_at_end = Fact(False)  # of the job

    # For an action that makes its own key.
    key_parts = operands()  # the inputs that go into it; the first is the one to add to
    shared_by = operand()  # an input that shares the entry between jobs on purpose
    folder = Fact("")
    covers_platform = Fact(False)  # the key has the machine and the job
    covers_env = Fact[list[str]]([])  # the key has the variables that start so
    shaped_by = Fact[list[str]]([])  # words in the names of the values that change what it holds

    @property
    def key_input(self) -> str:
        """The name of the first of `key_parts`, whether the step gives it or not."""
        return str(self.listed["key_parts"]).partition("|")[0]


class Publish(Effect):
    """A package, an image or a release is published."""

    what = Fact("package")  # or 'image' or 'release'
    registry = Fact("")  # for messages, where it offers trusted publishing
