"""Every cache step of a repository, to tell which restores can meet which saves."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator
from itertools import chain
from os.path import commonprefix
from typing import NamedTuple

from wflint.catalog import github
from wflint.catalog.caches import caches
from wflint.effects.dry_run import DryRun
from wflint.effects.steps import StepRun
from wflint.effects.texts import known_text, may_equal, may_start_with, starts_with
from wflint.expr.origins import OriginKind
from wflint.expr.values import Value
from wflint.model.workflow import Definition, Step
from wflint.project.globs import is_glob
from wflint.project.kept import kept
from wflint.project.project import analysis
from wflint.queries.caches.filling import Filling, SavedFiles
from wflint.queries.caches.steps import KeyedCache, is_cache, is_restore, is_save, written
from wflint.queries.producers import Producer, Standing
from wflint.source.file import SourceFile


class Cache(KeyedCache):
    """A step that restores or saves a cache under a key, such as `actions/cache`, in one scenario.

    For `facts.producers` it is a consumer of the entry that it restores, and each `source` is the `Cache` that saves.
    One that `supplies` has its path and a key that it finds; one `elsewhere` has only such a key, and an `other` only
    its path. `how` is 'key' where the keys may be equal, and else 'prefix'.
    """

    only = staticmethod(is_cache)

    @classmethod
    def each(cls, run: StepRun, dry_run: DryRun) -> list["Cache"]:
        return [cls(run, dry_run)] if is_cache(run.step) else []

    @staticmethod
    def of(step: Step, dry_run: DryRun) -> list["Cache"]:
        """One for each set of keys and paths that a step has in some scenario."""
        return _variants(dry_run, step)

    @property
    def filling(self) -> Filling:
        """The steps that fill it on a miss."""
        return Filling(self._dry_run, self.restore)

    @property
    def files(self) -> SavedFiles:
        """What it saves, as a consumer for `facts.producers`."""
        return SavedFiles(self, self.filling)

    @property
    def wanted(self) -> str:
        return self.key.display

    def candidates(self) -> Iterator[Producer]:
        index = _savers(self._dry_run, self.store)
        for key in (self.key, *(line.value for line in self.restore_keys)):
            for save in filter(self._finds_key_of, index.near_key(key)):
                how = "key" if may_equal(self.key, save.key) and not _hash_other_files(self.key, save.key) else "prefix"
                standing: Standing = "supplies" if _may_share_path(self, save) else "elsewhere"
                yield Producer(standing, save.key_text.span, save.wanted, how, save)
        if not self._dry_run.repository.knows_files or self.run.job_run.event_name is None or _is_built_in(self.key):
            yield Producer("may")
        for save in index.with_path_of(self):
            if save.paths and save.paths[0].value.identity:
                yield Producer("other", save.key_text.span, save.wanted, source=save)
        if self.has_unseen_users:
            yield Producer("unseen")

    def _finds_key_of(self, save: "Cache") -> bool:
        """Whether it may, whatever the path. The key itself is also tried as a prefix."""
        by_key = may_start_with(save.key, self.key) and not _hash_other_files(self.key, save.key)
        return by_key or any(may_start_with(save.key, line.value) for line in self.restore_keys)

    def is_sure_to_match(self, save: "Cache") -> bool:
        """Whether its key finds that of a save whatever their unknown parts are."""
        return starts_with(save.key, self.key) or save.key_text is self.key_text

    def may_match(self, prefix: Value) -> bool:
        """Whether a restore key may be the start of its own key, or of one that is saved for its path."""
        if may_start_with(self.key, prefix) or (self.save is None and _is_built_in(prefix)):
            return True
        return any(may_start_with(each.key, prefix) for each in _savers(self._dry_run, self.store).with_path_of(self))

    @property
    def readers(self) -> Iterator["Cache"]:
        """The restores that may find its key, whatever their path."""
        return (each for index in self._restores() for each in index.near_key(self.key) if each._finds_key_of(self))

    @property
    def is_path_restored(self) -> bool:
        """Whether any step may restore its path, whatever the key."""
        return any(any(index.with_path_of(self)) for index in self._restores())

    def _restores(self) -> Iterator["_Index"]:
        """A file is dry-run only when it is reached, so this step's own is first."""
        files, own = _restores_by_file(self._dry_run), self.step.span.file
        for file in chain([own] if own in files else [], (each for each in files if each is not own)):
            yield _restores_in(self._dry_run, file, self.store)

    @property
    def has_unseen_users(self) -> bool:
        """Whether code that is not at hand, in a called workflow or a shared action, may use the same caches."""
        return has_unseen_steps(self._dry_run)


def _values(run: StepRun, dry_run: DryRun) -> tuple[Cache, Hashable]:
    cache = Cache(run, dry_run)
    lines = (*cache.restore_keys, *cache.paths)
    return cache, (run.site, cache.saves, cache.key.options, *(line.value.options for line in lines))


@analysis
def _variants(dry_run: DryRun, step: Step) -> list[Cache]:
    found: dict[Hashable, Cache] = {}
    for run, (cache, values) in dry_run.ask_step(step, lambda run: _values(run, dry_run)):
        # A composite action that the repository uses is judged by those uses.
        if run.job_run.job.action is None or not dry_run.calls.users(run.job_run.job.action):
            found.setdefault(values, cache)
    return list(found.values())


class CacheSteps(NamedTuple):
    """Those of one file. Each of `saves` has its `path` as written."""

    restores: list[Step]
    saves: list[tuple[Step, str]]


@kept
def _cache_steps_in(definition: Definition) -> CacheSteps:
    steps = list(filter(is_cache, definition.steps))
    saves = [(step, written(step, "path")) for step in filter(is_save, steps)]
    return CacheSteps(list(filter(is_restore, steps)), saves)


@analysis
def cache_steps(dry_run: DryRun) -> dict[SourceFile, CacheSteps]:
    """Of each file that has any."""
    repository = dry_run.repository
    others = [] if not repository.knows_files else repository.mentioning("cache", with_actions=True)
    found = {each.file: _cache_steps_in(each) for each in (*others, *dry_run.linted)}
    return {file: steps for file, steps in found.items() if any(steps)}


def _start(key: Value) -> str:
    """What every option is known to start with."""
    starts = [known_text(option).partition("\0")[0].lower() for option in key.options]
    return commonprefix(starts)  # noqa: RUF071 - keys are no paths


class _Index:
    """Caches by the start of their keys and by their paths, so that each is compared with few others."""

    def __init__(self, members: list[Cache], with_prefixes: bool) -> None:
        self._by_start: dict[str, list[Cache]] = {}
        self._by_path: dict[tuple[str, ...] | None, list[Cache]] = {}
        self._members = members
        for cache in members:
            prefixes = [line.value for line in cache.restore_keys] if with_prefixes else []
            for start in {_start(key) for key in (cache.key, *prefixes)}:
                self._by_start.setdefault(start, []).append(cache)
            self._by_path.setdefault(_known_paths(cache), []).append(cache)
        self._starts = sorted(self._by_start)

    def near_key(self, key: Value) -> Iterator[Cache]:
        start = _start(key)
        for size in range(min(len(start), github.limits()["cache_key_characters"])):
            yield from self._by_start.get(start[:size], ())
        for at in range(bisect_left(self._starts, start), len(self._starts)):
            if not self._starts[at].startswith(start):
                return
            yield from self._by_start[self._starts[at]]

    def with_path_of(self, cache: Cache) -> Iterator[Cache]:
        paths = _known_paths(cache)
        near = self._members if paths is None else [*self._by_path.get(paths, ()), *self._by_path.get(None, ())]
        return (other for other in near if _may_share_path(cache, other))


def _known_paths(cache: Cache) -> tuple[str, ...] | None:
    texts = tuple(line.value.text.lower() for line in cache.paths if line.value.text is not None)
    return texts if len(texts) == len(cache.paths) else None


@analysis
def _savers(dry_run: DryRun, store: str) -> _Index:
    saves = (step for steps in cache_steps(dry_run).values() for step, _ in steps.saves)
    found = (cache for step in saves for cache in _variants(dry_run, step))
    return _Index([cache for cache in found if cache.store == store and cache.saves], with_prefixes=False)


@analysis
def _restores_by_file(dry_run: DryRun) -> dict[SourceFile, list[Step]]:
    return {file: steps.restores for file, steps in cache_steps(dry_run).items() if steps.restores}


@analysis
def _restores_in(dry_run: DryRun, file: SourceFile, store: str) -> _Index:
    found = (cache for step in _restores_by_file(dry_run)[file] for cache in _variants(dry_run, step))
    return _Index([cache for cache in found if cache.store == store], with_prefixes=True)


def hashed_patterns(key: Value) -> list[str]:
    return [each for origin in key.from_kind(OriginKind.FILE_HASH) for each in origin.name.split("\n")]


def _hash_other_files(first: Value, second: Value) -> bool:
    """Whether two keys are alike but for hashes that are of files with other names."""
    files = [sorted(each.removeprefix("./") for each in hashed_patterns(key)) for key in (first, second)]
    names = [[path.rpartition("/")[2] for path in each] for each in files if each and not any(map(is_glob, each))]
    return len(names) == 2 and names[0] != names[1] and first.display == second.display


def _may_share_path(restore: Cache, save: Cache) -> bool:
    """An entry is found only with the very lines that it was saved with, in the same order."""
    if len(restore.paths) == len(save.paths):
        return all(may_equal(one.value, other.value) for one, other in zip(restore.paths, save.paths, strict=True))
    return any(line.value.identity is None for line in (*restore.paths, *save.paths))


def _is_built_in(key: Value) -> bool:
    """Whether it starts as the keys that setup actions and their kin make."""
    return key.display.startswith(tuple(caches()["built_in_prefixes"]))


@analysis
def has_unseen_steps(dry_run: DryRun) -> bool:
    for workflow in dry_run.repository.workflows:
        if any(job.uses and dry_run.calls.callee(job) is None for job in workflow.all_jobs):
            return True
        for step in workflow.steps:
            if step.uses and not is_cache(step) and dry_run.calls.action(step) is None:
                is_shared = not step.uses.repository or bool(step.uses.path)
                if is_shared or "cache" in step.action_name or any("key" in name.split("-") for name in step.inputs):
                    return True
    return not dry_run.repository.knows_files
