"""What a change does to CI: the dry runs of its two sides, compared under every event."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from wflint.effects.dry_run import DryRun
from wflint.model.parts import Trigger
from wflint.model.workflow import Action, Workflow
from wflint.plan import borrowed
from wflint.plan.behaviour import Behaviour, JobWork, LegWork
from wflint.plan.differences import Difference, Differences, Risk, Scene, shown
from wflint.plan.job_comparison import JobComparison, changed_among, pair_legs, path_words
from wflint.plan.model import Amount, Costs
from wflint.project.change import Change
from wflint.project.repository import YAML_SUFFIXES
from wflint.project.rulesets import may_hold_requirements
from wflint.source.nodes import Scalar, entries, walk
from wflint.wording import code, figure

_DECLARATIONS = ("inputs", "secrets", "outputs")
_MIN_LIKENESS = 0.5


def compare(before: DryRun, after: DryRun, change: Change, malformed: tuple[set[str], set[str]]) -> list[Difference]:
    """The riskiest first. `malformed` has each side's files with a syntax error."""
    return _Comparison(before, after, change).run(*malformed)


class _Comparison:
    def __init__(self, before: DryRun, after: DryRun, change: Change) -> None:
        self._before, self._after, self._change = before, after, change
        self._differences = Differences()
        self._add = self._differences.add
        self._renamed_checks: list[tuple[str, str, str]] = []  # the event, and a leg's old and new name
        self._changed_names = {name.rpartition("/")[2] for name in change.edits}

    def run(self, was_malformed: set[str], is_malformed: set[str]) -> list[Difference]:
        """Workflows that the change cannot reach are not expanded."""
        before, after = self._before, self._after
        same = set(filter(self._is_unaffected, after.repository.workflows))
        old, new = (
            {
                (each := Behaviour(side, workflow)).path: each
                for workflow in side.repository.workflows
                if workflow not in same
            }
            for side in (before, after)
        )
        caches = {step.cache for each in old.values() for leg in _legs(each) for step in leg.steps if step.cache}
        self._jobs = JobComparison(self._differences, self._change, caches, self._was_used)
        paths = _paired(
            {path: _lines(each) for path, each in old.items()}, {path: _lines(each) for path, each in new.items()}
        )
        for path, behaviour in new.items():
            self._workflow(old.get(paths.get(path, "")), behaviour)
        for path in (path for path in old if path not in paths.values()):
            self._workflow(old[path], None)
        for path in sorted(is_malformed):
            if paths.get(path, path) not in was_malformed:
                self._add("refused", Scene(path))
        for path in sorted(was_malformed - is_malformed):
            if after.repository.find(path):
                self._add("accepted", Scene(path))
        self._checks(list(old.values()), list(new.values()))
        self._totals(list(old.values()), list(new.values()), same)
        self._other_files()
        return self._differences.gathered()

    def _is_unaffected(self, workflow: Workflow) -> bool:
        before, after = self._before, self._after
        if workflow not in before.repository.workflows or any(map(_is_setting, self._change.edits)):
            return False
        used = [workflow, *after.calls.used_by([workflow])]
        if [each.file.text for each in used[1:]] != [each.file.text for each in before.calls.used_by([workflow])]:
            return False
        if workflow.call and bool(before.calls.callers(workflow)) != bool(after.calls.callers(workflow)):
            return False
        return not any(map(self._uses_changed_file, used))

    def _uses_changed_file(self, definition: Workflow | Action) -> bool:
        after, edits = self._after, self._change.edits
        if any(word.rpartition("/")[2] in self._changed_names for word in path_words(definition.file.text)):
            return True
        if isinstance(definition, Action):
            folder = after.repository.relative(definition.file.path.parent)
            if any(name.startswith(f"{folder}/") for name in edits):
                return True
        steps = filter(borrowed.may_restore, definition.steps)
        uses = (use for step in steps for _, use in after.ask_step(step, partial(borrowed.cache_use, after)) if use)
        return any(changed_among(self._change, use.hashed) for use in uses)

    def _was_used(self, name: str) -> bool:
        repository = self._before.repository
        paths = [*repository.workflow_paths, *repository.action_paths]
        pattern = re.compile(rf"(?<![\w/.-]){re.escape(name)}(?![\w/.-])", re.IGNORECASE)
        return any(pattern.search(repository.source(path).text) for path in paths)

    def _workflow(self, old: Behaviour | None, new: Behaviour | None) -> None:
        either = new or old
        assert either is not None
        was, now = old.jobs if old else {}, new.jobs if new else {}
        ids = _paired({id: _steps(work) for id, work in was.items()}, {id: _steps(work) for id, work in now.items()})
        renamed = {earlier: id for id, earlier in ids.items() if earlier != id}
        self._jobs.rename = _renaming(renamed)
        if old and new:
            self._heading(old, new)
        for earlier, id in renamed.items():
            self._add("renamed", Scene(either.path), "", f"job {code(earlier)}", code(id))
        pairs = [(id, was.get(ids.get(id, ""), {}), work) for id, work in now.items()]
        pairs += [(id, work, {}) for id, work in was.items() if id not in ids.values()]
        for id, before, after in pairs:
            elsewhere = {f"{event} {label}": leg for event, legs in before.items() for label, leg in legs.items()}
            for event in dict.fromkeys([*before, *after]):
                legs = before.get(event, {}), after.get(event, {})
                others = _legs(old, event) if old and not legs[0] else ()
                beside = {str(at): leg for at, leg in enumerate(others)}
                self._jobs.compare(Scene(either.path, id, event), *legs, elsewhere, beside)
                self._renamed_checks += [
                    (event, legs[0][earlier].check, legs[1][label].check) for label, earlier in pair_legs(*legs).items()
                ]

    def _heading(self, old: Behaviour, new: Behaviour) -> None:
        if old.path != new.path:
            self._add("renamed", Scene(), "", code(old.path), code(new.path))
        was, now = (each.workflow.name.text if each.workflow.name else None for each in (old, new))
        if was != now:
            self._add("workflow-name", Scene(new.path), "", shown(was), shown(now))
        for event, trigger in new.workflow.triggers.items():
            if earlier := old.workflow.triggers.get(event):
                self._filters(Scene(new.path, event=event), _filters(earlier), _filters(trigger))
                # What a workflow that is called here declares is seen in what its callers' jobs do.
                if event in new.checks:
                    self._declarations(Scene(new.path, event=event), _declared(earlier), _declared(trigger))

    def _filters(self, scene: Scene, old: dict[str, list[str]], new: dict[str, list[str]]) -> None:
        for key in dict.fromkeys([*old, *new]):
            was, now = old.get(key, []), new.get(key, [])
            if not now:
                self._add("filter-removed", scene, before=code(key))
                continue
            for entry in (entry for entry in now if entry not in was):
                self._add("filter-gained" if was else "filter-added", scene, entry, after=code(key))
            for entry in (entry for entry in was if entry not in now):
                self._add("filter-lost", scene, entry, before=code(key))
            if was != now and set(was) == set(now) and any(entry.startswith("!") for entry in now):
                self._add("condition", scene, f"the order of {code(key)}", code(", ".join(was)), code(", ".join(now)))

    def _declarations(self, scene: Scene, old: dict[str, dict[str, str]], new: dict[str, dict[str, str]]) -> None:
        for name in dict.fromkeys([*old, *new]):
            if name not in old or name not in new:
                self._add("interface-gained" if name in new else "interface-lost", scene, name)
                continue
            for key in dict.fromkeys([*old[name], *new[name]]):
                if (was := old[name].get(key)) != (now := new[name].get(key)):
                    self._add("interface", scene, code(f"{name}.{key}"), shown(was), shown(now))

    def _checks(self, old: list[Behaviour], new: list[Behaviour]) -> None:
        """A branch requires a check by its name alone, so one that moves to another workflow is still there."""
        for event in _events(old, new):
            was, now = (
                {name: Scene(each.path, id, event) for each in side for name, id in each.checks.get(event, {}).items()}
                for side in (old, new)
            )
            gone, come = {name: was[name] for name in was if name not in now}, {n: now[n] for n in now if n not in was}
            for _, earlier, name in (each for each in self._renamed_checks if each[0] == event):
                if earlier in gone and name in come:
                    del gone[earlier]
                    self._add("check-renamed", come.pop(name), "", code(earlier, 120), code(name, 120))
            for name, scene in gone.items():
                self._add("check-vanishes", scene._replace(job=""), name)
            for name, scene in come.items():
                self._add("check-appears", scene._replace(job=""), name)

    def _totals(self, old: list[Behaviour], new: list[Behaviour], same: set[Workflow]) -> None:
        changed = [event for event in _events(old, new) if _figures(_costs(old, event)) != _figures(_costs(new, event))]
        others = [Behaviour(self._after, each, with_steps=False) for each in same if each.triggers.keys() & changed]
        has_prices = any("cost-per-hour" in runner for runner in self._after.settings.runners.values())
        for event in changed:
            was, now = (_costs([*side, *others], event) for side in (old, new))
            for name, before, after in zip(("runner hours", "accelerator hours", "cost"), was, now, strict=True):
                is_told = before.known != after.known or (name == "runner hours" and before.unknown != after.unknown)
                if is_told and _amount(before) != _amount(after) and (has_prices or name != "cost"):
                    risk = Risk.MEDIUM if name != "runner hours" and after.known > before.known else Risk.LOW
                    self._add("total", Scene(event=event), name, _amount(before), _amount(after), risk)

    def _other_files(self) -> None:
        """Those that the analysis read though no step names them, such as a script that another one runs."""
        repositories = (self._before.repository, self._after.repository)
        read = {argument for question, argument in self._after.repository.asked if question == "text"}
        read -= {each.relative(definition.file.path) for each in repositories for definition in each.loaded}
        for name in sorted((read & self._change.edits.keys()) - self._jobs.files_named):
            if not _is_setting(name) and self._change.differs(name):
                self._add("file" if self._change.edits[name].entry else "file-gone", Scene(), name)


def _is_setting(name: str) -> bool:
    """Whether a file is read for what it says of runners, required checks or linting, and not because a job uses it."""
    folder, _, base = name.rpartition("/")
    is_config = base.endswith(YAML_SUFFIXES) and (folder == ".github" or base.startswith(("wflint.", "zizmor.")))
    return is_config or base == ".gitattributes" or may_hold_requirements(name)


def _events(old: list[Behaviour], new: list[Behaviour]) -> list[str]:
    return list(dict.fromkeys(event for each in (*old, *new) for event in each.checks))


def _legs(behaviour: Behaviour, event: str | None = None) -> Iterator[LegWork]:
    for work in behaviour.jobs.values():
        yield from (leg for name, legs in work.items() if event in (None, name) for leg in legs.values())


def _costs(side: list[Behaviour], event: str) -> Costs:
    return Costs.sum(leg.planned.costs for each in side for leg in _legs(each, event))


def _figures(costs: Costs) -> list[str]:
    return list(map(_amount, costs))


def _amount(amount: Amount) -> str:
    return figure(amount.known) + (f" + {amount.unknown:,} unknown" if amount.unknown else "")


def _lines(behaviour: Behaviour) -> set[str]:
    return {line.strip() for line in behaviour.workflow.file.text.splitlines()} - {""}


def _steps(work: JobWork) -> set[str]:
    """What tells a job from others."""
    legs = [leg for each in work.values() for leg in each.values()]
    steps = {step.does for leg in legs for step in leg.steps}
    calls = {f"{key} {value}" for leg in legs if not leg.steps for key, (value, _) in leg.settings.items()}
    return steps | calls | {name for leg in legs for name, _ in leg.code} | {f"on {leg.planned.runner}" for leg in legs}


def _paired(old: Mapping[str, set[str]], new: Mapping[str, set[str]]) -> dict[str, str]:
    """Each new name with the old one that it continues: itself, or else the one that is gone and was most like it."""
    pairs = {name: name for name in new if name in old}
    likeness = (
        (len(old[was] & new[now]) / max(1, len(old[was] | new[now])), was, now)
        for was in old.keys() - pairs.keys()
        for now in new.keys() - pairs.keys()
    )
    for share, was, now in sorted(likeness, key=lambda each: (-each[0], each[1:])):
        if share > _MIN_LIKENESS and now not in pairs and was not in pairs.values():
            pairs[now] = was
    return pairs


def _renaming(renamed: dict[str, str]) -> Callable[[str], str]:
    """Gives each `needs.<job>` of an old text the job's new name."""
    ids = {was.partition("/")[0]: now.partition("/")[0] for was, now in renamed.items()}
    if not ids:
        return str
    return partial(re.sub, r"(?<=\bneeds\.)[\w-]+", lambda match: ids.get(match[0], match[0]))


def _filters(trigger: Trigger) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path, _, node in walk(trigger.node):
        keys = [part for part in path if isinstance(part, str)]
        if isinstance(node, Scalar) and keys and keys[0] not in _DECLARATIONS:
            found.setdefault(keys[0], []).append(node.text)
    return found


def _declared(trigger: Trigger) -> dict[str, dict[str, str]]:
    """Its inputs, secrets and outputs, each with its keys."""
    return {
        f"{group}.{name.text}": {
            key.text: ", ".join(each.text for _, _, each in walk(value) if isinstance(each, Scalar))
            for key, value, _ in entries(node)
            if key.text != "description"
        }
        for group in _DECLARATIONS
        for name, node, _ in entries(trigger.node.get(group))
    }
