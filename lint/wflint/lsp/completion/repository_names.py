"""The names that come from the whole repository: runner labels, things to use, and workflows."""

import posixpath
import re
from collections import Counter
from weakref import WeakKeyDictionary

from wflint.catalog.images import images
from wflint.catalog.releases import tabled_repositories, versions
from wflint.catalog.runners import runners
from wflint.catalog.upkeep import upkeep
from wflint.effects.dry_run import DryRun
from wflint.lsp.assist.interfaces import own_folders
from wflint.lsp.assist.machines import summary
from wflint.lsp.completion.offer import Offer
from wflint.model.text import texts_of
from wflint.model.workflow import Action, Job, Step, Workflow
from wflint.project.project import analysis
from wflint.project.repository import Repository
from wflint.scenarios.runners import classify
from wflint.static.workflow_names import display_name
from wflint.wording import plural

_REMOTE = re.compile(r"""uses:[ \t]+["']?(\w[\w.-]*/[\w./-]+@[\w./-]+)["']?(?:[ \t]+#[ \t]*(v?\d[\w.-]*))?""")
_Label = tuple[str, bool]  # with whether it is a group
# The workflows that an edit does not reach, and their labels, which take too long to work out at each keystroke.
_OF_OTHER_WORKFLOWS: WeakKeyDictionary[Repository, tuple[list[Workflow], list[_Label]]] = WeakKeyDictionary()


def labels(dry_run: DryRun, edited: Job | None = None, of_groups: bool = False) -> list[Offer]:
    """Those that the repository uses, the commonest first; then those of the config, and GitHub's own."""
    used = Counter(name for name, is_group in _used_labels(dry_run, edited) if is_group == of_groups)
    names = [name for name, _ in used.most_common()]
    if not of_groups:
        declared = [*dry_run.settings.runners, *dry_run.settings.known_labels]
        names += [name for name in declared if not re.search(r"[*?\[]", name)]
        names += [*images(), *runners()["default_labels"]]
    found = []
    for name in dict.fromkeys(names):
        machine = classify([name], None, dry_run.repository, dry_run.settings)
        if not (machine.image and machine.image.is_retired):
            use = f"in {plural(used[name], 'job')}" if used[name] else ""
            found.append(Offer(name, "value", "; ".join(filter(None, [summary(machine), use]))))
    return found


def _used_labels(dry_run: DryRun, edited: Job | None) -> list[_Label]:
    """Once for each job but the edited one, where a half-typed label would offer itself."""
    own = [edited.workflow] if edited else []
    near = [*own, *(each for each in dry_run.calls.used_by(own) if each in dry_run.repository.workflows)]
    paths = {each.file.path for each in near}
    far = [each for each in dry_run.repository.workflows if each.file.path not in paths]
    if (known := _OF_OTHER_WORKFLOWS.get(dry_run.repository)) is None or known[0] != far:
        found = [label for each in far for job in each.all_jobs for label in _labels_of(dry_run, job)]
        known = _OF_OTHER_WORKFLOWS[dry_run.repository] = far, found
    jobs = (job for each in near for job in each.all_jobs if job is not edited)
    return [*known[1], *(label for job in jobs for label in _labels_of(dry_run, job))]


@analysis
def _labels_of(dry_run: DryRun, job: Job) -> list[_Label]:
    if job.runs_on is None:
        return []
    node = job.runs_on.node
    if "${{" not in node.span.text:
        written = [*texts_of(job.node.entry("runs-on")), *texts_of(node.entry("labels"))]
        return [(each.text, False) for each in written] + [(each.text, True) for each in texts_of(node.entry("group"))]
    possible = (each for _, runner in dry_run.ask_job(job, lambda run: run.runner) for each in runner.possible)
    values = ((value, value is each.group) for each in possible for value in (*each.labels, each.group) if value)
    return list(dict.fromkeys((value.only, is_group) for value, is_group in values if isinstance(value.only, str)))


def usable(dry_run: DryRun, definition: Workflow | Action, user: Job | Step, typed: str) -> list[Offer]:
    """For `uses`: what is in the repository, what it already uses, and the catalog's actions."""
    repository, is_call = dry_run.repository, isinstance(user, Job)
    prefix = "$/" if typed.startswith("$") else "./" if isinstance(user, Job) else _checked_out_at(dry_run, user)
    local: list[Workflow | Action]
    if is_call:
        local = [each for each in repository.mentioning("workflow_call") if isinstance(each, Workflow) and each.call]
    else:
        local = [repository.definition(path) for path in repository.action_paths]
    found = []
    for each in local:
        path = repository.relative(each.file.path)
        if each.file.path != definition.file.path:
            name = prefix + (path if is_call else posixpath.dirname(path))
            found.append(Offer(name, "file", each.name.text if each.name else ""))
    if typed.startswith((".", "$")):
        return found
    texts = (repository.source(path).text for path in repository.workflow_paths)
    used = Counter(pair for text in texts for pair in _REMOTE.findall(text))
    for (name, version), count in used.most_common():
        if ("/.github/workflows/" in name) == is_call and (name != typed or count > 1):
            found.append(Offer(name, "module", "; ".join(filter(None, [version, f"used {plural(count, 'time')}"]))))
    return found if is_call else found + _from_catalog(typed.lower())


def _checked_out_at(dry_run: DryRun, step: Step) -> str:
    """`./` is the workspace, in which an earlier step may have put the repository into a folder."""
    folders = own_folders(dry_run, step)
    return "./" if not folders or "" in folders else f"./{folders[-1]}/"


def _from_catalog(typed: str) -> list[Offer]:
    """Once the owner is typed, as each action's table has to be read: its actions at their newest release."""
    owner, slash, _ = typed.partition("/")
    names = [name for name in tabled_repositories() if name.startswith(f"{owner}/")] if slash else []
    current = (name for name in dict.fromkeys([*names, typed.partition("@")[0]]) if "archived" not in upkeep(name))
    newest = ((name, versions(name)[-1:]) for name in current if re.fullmatch(r"[\w.-]+/[\w./-]+", name))
    return [Offer(f"{name}@{each.tag}", "module", "newest known release") for name, last in newest for _, each in last]


def workflow_names(dry_run: DryRun, definition: Workflow | Action) -> list[Offer]:
    others = (each for each in dry_run.repository.workflows if each.file.path != definition.file.path)
    started = (each for each in others if each.triggers.keys() - {"workflow_call"})
    return [Offer(display_name(each), "reference", each.file.path.name) for each in started]
