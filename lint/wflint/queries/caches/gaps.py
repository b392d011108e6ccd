"""What shapes the contents of a cache and is not in its key.

An ingredient is missing in one of two ways. Scenarios that differ in it save the same entry. Or it can be edited while
the key stays as it is, and a hit then skips the work that would have used it.
"""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, cast

from wflint.catalog.caches import caches
from wflint.effects.dry_run import DryRun
from wflint.effects.kinds.transfers import CacheSave
from wflint.effects.paths import WORKSPACE
from wflint.effects.steps import StepRun
from wflint.effects.texts import name_tokens, outside_expressions, starts_with, written_lines
from wflint.expr.origins import OriginKind
from wflint.expr.values import Value, concatenate
from wflint.model.workflow import Job, Step
from wflint.project.globs import glob
from wflint.project.project import analysis
from wflint.queries.caches import ingredients
from wflint.queries.caches.contents import Contents
from wflint.queries.caches.entries import Cache, cache_steps, hashed_patterns
from wflint.queries.caches.ingredients import Ingredient, names_version
from wflint.queries.caches.sharing import Saving, Sharers, is_transparent, savers_by_path, saves_under_key, sharers
from wflint.queries.caches.steps import is_cache, is_restore, is_save, written
from wflint.source.edits import Fix
from wflint.source.file import Span
from wflint.wording import listing

_PLATFORM_PARTS = ("runner.os", "runner.arch")


class KeyGap(NamedTuple):
    """An ingredient of a cache that its key, which stands at `span`, lacks. A step has one gap for each cause.

    | `kind` | the key is the same |
    |---|---|
    | platform | on machines of different systems or architectures |
    | interpreter | in jobs that set up different releases of one |
    | matrix, inputs | for different values of one |
    | version | after a variable with a version is changed |
    | lock file | after a file that packages are installed from is changed |
    | time | for ever, though nothing more exact is seen to be missing |

    `rivals` are the ingredient in the scenarios that share the entry and differ in it, where those can be listed.
    `expressions` would close the gap. If it `is_in_fallback`, only a restore key lacks it, and so matches `key`.
    `instead` names the versions that the key follows though the cache is filled with none of them.
    """

    ingredient: Ingredient
    key: Value
    span: Span
    contents: list[Contents]
    rivals: Sequence[Ingredient] = ()
    expressions: Sequence[str] = ()
    is_in_fallback: bool = False
    instead: Sequence[str] = ()

    @staticmethod
    def only(step: Step) -> bool:
        return is_cache(step) or saves_under_key(step)

    @classmethod
    def each(cls, step: Step, dry_run: DryRun) -> list["KeyGap"]:
        return _gaps(dry_run, step)

    @property
    def kind(self) -> str:
        """Its ingredient's kind."""
        return self.ingredient.kind

    @property
    def examples(self) -> str:
        """For messages: some of the values that share the entry, in brackets after a space, or nothing."""
        values = (each.value.display or "(empty)" for each in (self.ingredient, *self.rivals))
        return f" ({listing(values, limit=3)})" if self.rivals else ""

    @property
    def is_mild(self) -> bool:
        """Whether it only makes downloads be repeated."""
        return all(each.is_store or each.is_portable for each in self.contents)

    @property
    def holds_programs(self) -> bool:
        """Whether the files are built for one machine, or fetched by a step that asks which one this is."""
        run = self.ingredient.run
        fillers = Cache(run, cast(DryRun, run.job_run.dry_run)).filling.steps if is_cache(run.step) else []
        return any(each.is_built for each in self.contents) or any(map(ingredients.asks_for_architecture, fillers))

    @property
    def is_dated(self) -> bool:
        """Whether a date is written in the key, which shows that it is renewed by hand."""
        return re.search(r"20\d\d-?[01]\d-?[0-3]\d", self.span.text) is not None

    def fix(self, dry_run: DryRun) -> Fix | None:
        """Add `expressions` wherever the job writes the key.

        They go in front, of restore keys too, but for a lock file's hash, in which an older entry may differ.
        """
        run, added = self.ingredient.run, "-".join(f"${{{{ {each} }}}}" for each in self.expressions)
        title = f"add `{added}` to the key"
        if not added:
            return None
        if not is_cache(run.step):
            name = CacheSave.each(run)[0].key_input
            text = run.step.inputs.get(name)
            edit = text.append(f"-{added}") if text else run.step.add({name: added}, under="with", after="uses")
            return Fix.unsafe(title, edit)
        cache = Cache(run, dry_run)
        first, last = Cache(cache.restore or run, dry_run), Cache(cache.save or run, dry_run)
        keys = (each.own_key.text for each in (first, last) if written(each.step, "key") == written(first.step, "key"))
        texts = list({text.scalar: text for text in keys}.values())
        if self.kind == "lock file":
            return Fix.unsafe(title, *(text.append(f"-{added}") for text in texts))
        texts += [line.text for line in first.restore_keys[:1]]
        starts = ((text, start) for text in texts for start, _ in written_lines(text))
        return Fix.unsafe(title, *(text.replace_part(start, start, f"{added}-") for text, start in starts))


@analysis
def _gaps(dry_run: DryRun, step: Step) -> list[KeyGap]:
    found: list[KeyGap | None] = []
    if saves_under_key(step):
        found.append(_between_machines(dry_run, step) or _between_choices(dry_run, step))
    if is_restore(step):
        found += [*_after_edits(dry_run, step), *_in_fallbacks(dry_run, step)]
    if is_save(step):
        found.append(_for_ever(dry_run, step))
    return list(filter(None, found))


def _gap(saved: Saving | Cache, own: Ingredient, rivals: Sequence[Ingredient] = ()) -> KeyGap:
    span = saved.span if isinstance(saved, Saving) else saved.key_text.span
    return KeyGap(own, saved.key, span, saved.contents, rivals, [own.expression] if own.expression else [])


def _distinct(found: Iterable[Ingredient | None]) -> list[Ingredient]:
    """The first with each value."""
    first: dict[Hashable, Ingredient] = {}
    for each in filter(None, found):
        first.setdefault((each.kind, each.parts), each)
    return list(first.values())


def _rivals(own: Ingredient, others: Iterable[Ingredient]) -> list[Ingredient]:
    return [other for other in others if other.kind == own.kind and own.differences(other)]


@analysis
def _machines(dry_run: DryRun, step: Step) -> dict[Hashable, list[Ingredient]]:
    """For each entry that a step saves."""
    found = {}
    for entry, group in sharers(dry_run, step).items():
        run, saved = group[0]
        platforms = [] if _is_same_everywhere(dry_run, step, saved) else [ingredients.platform(run) for run, _ in group]
        found[entry] = _distinct([*platforms, ingredients.interpreter(run, saved.contents)])
    return found


def _is_same_everywhere(dry_run: DryRun, step: Step, saved: Saving) -> bool:
    """A key such as `tool-amd64`, or a job that makes universal binaries, gives the same files on any machine."""
    if any(each.kind != "unknown" for each in saved.contents):
        return False
    key = saved.key.display.lower()
    return any(word in key for word in caches()["architecture_words"]) or _is_universal_build(dry_run, step.job)


@analysis
def _is_universal_build(dry_run: DryRun, job: Job) -> bool:
    words = caches()["universal_build_words"]
    return any(word in step.run.text for step in job.steps if step.run for word in words)


@analysis
def _machines_by_entry(dry_run: DryRun, path: str) -> dict[Hashable, list[Ingredient]]:
    """Among all steps that save this `path`."""
    found: dict[Hashable, list[Ingredient]] = {}
    for step in savers_by_path(dry_run).get(path, []):
        for entry, own in _machines(dry_run, step).items():
            found[entry] = _distinct([*found[entry], *own]) if entry in found else own
    return found


def _between_machines(dry_run: DryRun, step: Step) -> KeyGap | None:
    """A platform or else an interpreter, in which the step's scenarios differ from one another or from any step's."""
    gaps, groups = [], sharers(dry_run, step)
    everywhere = _machines_by_entry(dry_run, written(step, "path")) if groups and is_cache(step) else {}
    for entry, group in groups.items():
        own, others = _machines(dry_run, step)[entry], everywhere.get(entry, [])
        gaps += [_gap(group[0][1], each, rivals) for each in own if (rivals := _rivals(each, [*own, *others]))]
    if platforms := [gap for gap in gaps if gap.kind == "platform"]:
        missing = {at for gap in platforms for rival in gap.rivals for at in gap.ingredient.differences(rival)}
        return platforms[0]._replace(expressions=[_PLATFORM_PARTS[at] for at in sorted(missing)])
    return next(iter(gaps), None)


def _between_choices(dry_run: DryRun, step: Step) -> KeyGap | None:
    """A matrix value or else an input, in which the step's scenarios differ."""
    gaps = (gap for group in sharers(dry_run, step).values() for gap in _choice_gaps(dry_run, group))
    return min(gaps, key=lambda gap: gap.kind != "matrix", default=None)


def _is_open_ended(run: StepRun) -> bool:
    """Whether it stands for any number of legs, of its job's matrix or a caller's."""
    jobs = (*run.job_run.workflow_run.chain, run.job_run)
    return any(each.job.strategy and not each.leg.is_exact for each in jobs)


def _choice_gaps(dry_run: DryRun, group: Sharers) -> Iterator[KeyGap]:
    if len(group) == 1 and not (_is_open_ended(group[0][0]) or _is_for_others(dry_run, group[0][0])):
        return
    by_site = {run.site: run for run, _ in reversed(group)}
    choices = {site: run.remember("choices", ingredients.choices, dry_run, run) for site, run in by_site.items()}
    if _is_meant_to_differ(dry_run, group):
        choices = {site: own + ingredients.script_choices(dry_run, site.timeline) for site, own in choices.items()}
    seen: dict[Span, list[Ingredient]] = {}
    for run, saved in group:
        keyed = {origin.name for origin in saved.key.origins}  # by these, some values were grouped on purpose
        for made in filter(None, (each.made_in(run) for each in choices[run.site] if each.reference.name not in keyed)):
            if made.value.text is not None:
                seen.setdefault(made.span, []).append(made)
            elif _varies_unseen(made, saved.key) or _is_callers_choice(dry_run, made, saved):
                yield _gap(saved, made)
                return
    for own, *others in filter(None, map(_contested, seen.values())):
        if rivals := _rivals(own, others):
            yield _gap(next(saved for run, saved in group if run is own.run), own, rivals)


def _contested(made: list[Ingredient]) -> list[Ingredient]:
    """The values of one read, but for those that all sharers of an entry give to another action, one after another."""
    by_run: dict[int, set[Hashable]] = {}
    for each in made:
        by_run.setdefault(id(each.run), set()).add(each.parts)
    common = set.intersection(*by_run.values()) if not any(each.expression for each in made) else set()
    return _distinct(each for each in made if each.parts not in common)


def _is_meant_to_differ(dry_run: DryRun, group: Sharers) -> bool:
    """The key has a matrix value that each leg sets for itself, and yet all legs share it."""
    step = group[0][0].step
    origins = (origin for _, saved in group for origin in saved.key.from_kind(OriginKind.MATRIX)[:1])
    cells = {origin.trail[0].scalar for origin in origins if origin.trail}
    return len(cells) > 2 and is_cache(step) and len(sharers(dry_run, step)) == 1


def _varies_unseen(made: Ingredient, key: Value) -> bool:
    """A value from a matrix that is made at run time, of which the key has no part."""
    is_keyed = key.from_kind(OriginKind.MATRIX) or any(each.name.startswith("strategy.") for each in key.origins)
    is_unlisted = bool(made.value.from_kind(OriginKind.MATRIX)) and not made.value.is_known
    return is_unlisted and not is_keyed and _is_open_ended(made.run)


def _is_for_others(dry_run: DryRun, run: StepRun) -> bool:
    """Whether it is in a composite action that no workflow at hand uses."""
    action = run.job_run.job.action
    return action is not None and not dry_run.calls.users(action)


def _is_callers_choice(dry_run: DryRun, made: Ingredient, saved: Saving) -> bool:
    """A toolchain that such an action's callers pick, perhaps for each leg, while they have no say in the key."""
    is_open = bool(made.value.from_kind(OriginKind.OPEN_INPUT)) and not saved.key.from_kind(OriginKind.INPUT)
    is_built = any(each.is_built for each in saved.contents)
    return is_open and is_built and ingredients.names_toolchain(made.name) and _is_for_others(dry_run, made.run)


@analysis
def _built_entries(dry_run: DryRun, step: Step) -> list[tuple[Cache, Ingredient, Hashable]]:
    """Each scenario in which the step caches files that are built for a platform, with that platform and the paths."""

    def read(run: StepRun) -> tuple[Cache, Ingredient, Hashable] | None:
        cache = Cache(run, dry_run)
        paths = tuple(line.value.text for line in cache.paths)
        if cache.save is None or None in paths or not any(each.is_built for each in cache.contents):
            return None
        here = ingredients.platform(run)
        return (cache, here, paths) if here.parts[0] != "Windows" and cache.key.options else None

    return [answer for _, answer in dry_run.ask_step(step, read) if answer]


def _in_fallbacks(dry_run: DryRun, step: Step) -> Iterator[KeyGap]:
    """Restore keys that match what this step or another saves on another platform."""
    found = _built_entries(dry_run, step) if written(step, "restore_keys") else []
    others = savers_by_path(dry_run).get(written(step, "path"), []) if found else []
    saved = {
        (there.parts, other.key.display, paths): (other, there)
        for saver in dict.fromkeys([step, *others])
        for other, there, paths in (_built_entries(dry_run, saver) if found else [])
    }
    for cache, here, paths in found:
        for (*_, other_paths), (other, there) in saved.items():
            if paths == other_paths and here.differences(there) and not starts_with(other.key, cache.key):
                lines = (line for line in cache.restore_keys if starts_with(other.key, line.value))
                yield from (KeyGap(here, other.key, line.span, cache.contents, [there], (), True) for line in lines)


@analysis
def _after_edits(dry_run: DryRun, restore: Step) -> list[KeyGap]:
    """In each scenario, the first lock file and the first version that only skipped steps use and the key lacks."""

    def read(run: StepRun) -> list[KeyGap]:
        cache = Cache(run, dry_run)
        if not (skipped := cache.filling.skipped) or cache.renewal:
            return []
        lock_files = (each for each in ingredients.lock_files(cache) if _lacks_file(dry_run, cache, each))
        versions = (each for each in ingredients.versions(cache, skipped) if _lacks_version(dry_run, cache, each))
        found = filter(None, (next(lock_files, None), next(versions, None)))
        return [_gap(cache, each)._replace(instead=_other_versions(cache)) for each in found]

    return [gap for _, gaps in dry_run.ask_step(restore, read) for gap in gaps]


def _lacks_file(dry_run: DryRun, cache: Cache, file: Ingredient) -> bool:
    hashed = ((WORKSPACE / each).in_workspace for each in hashed_patterns(cache.key))
    if any(pattern is None or glob(pattern).matches(file.name) for pattern in hashed):
        return False
    # What only says which interpreter a setup action installed hides no hash.
    text = cache.key_text
    named = [each.node for each in text.references if each.path[-1].lower() in caches()["interpreter_values"]]
    kept = (each for each in text.expressions if not any(each.start <= node.start < each.end for node in named))
    rest = concatenate([cache.run.place.embedded(text, each) for each in kept]) if named else cache.key
    return is_transparent(dry_run, cache.run, rest)


def _lacks_version(dry_run: DryRun, cache: Cache, version: Ingredient) -> bool:
    key, hashed = cache.key, hashed_patterns(cache.key)
    if key.from_kind(OriginKind.COMMAND) or any(".github" in each for each in hashed):
        return False
    if not is_transparent(dry_run, cache.run, key):
        return False
    if version.parts:
        identifying = (key, *(line.value for line in cache.paths))
        return bool(version.value.text) and not any(_holds(each, version) for each in identifying)
    # It comes from a file or the machine. Only a key that follows other versions instead is suspect.
    subject, others = set(name_tokens(version.name)[:-1]), _other_versions(cache)
    return bool(subject and others) and not hashed and all(subject.isdisjoint(name_tokens(each)) for each in others)


def _other_versions(cache: Cache) -> list[str]:
    """The version variables in the key, if the steps that fill the cache use none of them."""
    keyed = {origin.name for origin in cache.key.from_kind(OriginKind.ENV) if names_version(origin.name)}
    used = (f"env.{each.name.lower()}" for each in ingredients.versions(cache, cache.filling.steps))
    return sorted(keyed) if keyed.isdisjoint(used) else []


def _holds(whole: Value, version: Ingredient) -> bool:
    """Whether a key or path has a version: by name, through a source that they share, or as a copy of its text."""
    value = version.value
    sources = {f"env.{version.name.lower()}", *(origin.name for origin in value.origins)}
    if any(origin.name in sources for origin in whole.origins):
        return True
    others = (origin.trail[0].text for origin in whole.from_kind(OriginKind.ENV) if origin.trail)
    return value.display.lstrip("v") in whole.display and value.display not in others


def _for_ever(dry_run: DryRun, step: Step) -> KeyGap | None:
    """A key that never changes, for anything but data."""
    saves = [cache for cache in Cache.of(step, dry_run) if cache.saves]
    if not saves or not all(cache.key.is_known for cache in saves):
        return None
    first, held = saves[0], [each for cache in saves for each in cache.contents if each.kind != "data"]
    has_packages = any(each.kind != "unknown" for each in held)
    if not held or not all(_is_constant(cache, has_packages) for cache in saves) or _deletes_caches(dry_run):
        return None
    if first.restore and _after_edits(dry_run, first.restore.step):
        return None
    return _gap(first, Ingredient("time", "", step.span, first.run))._replace(contents=held)


def _is_constant(cache: Cache, has_packages: bool) -> bool:
    """A matrix value may be the version of what is cached, but for packages it is only that of their interpreter."""
    key, steady = cache.key, caches()["steady_fields"]
    for origin in key.origins:
        is_steady = origin.name in steady or origin.kind in (OriginKind.MATRIX, OriginKind.ENV, OriginKind.INPUT)
        if not is_steady or (origin.kind is not OriginKind.MATRIX and names_version(origin.name)):
            return False
    shown = [outside_expressions(cache.key_text)] if has_packages and key.from_kind(OriginKind.MATRIX) else key.texts
    # A release number, a date or a commit. A bare `v2` is a counter that someone must remember to raise.
    version = r"\d[._]\d|\d{4}|(?=[a-f]*\d)[0-9a-f]{7}|(?<![a-z0-9_])r?\d\d"
    return not any(re.search(version, text.lower()) for text in shown)


@analysis
def _deletes_caches(dry_run: DryRun) -> bool:
    """Whether a workflow that saves caches also deletes them, which is how an entry is updated in place."""
    files = cache_steps(dry_run)
    return any(sign in file.text for file in files for sign in caches()["deleting_commands"])
