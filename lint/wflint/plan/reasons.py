"""Why a job runs or is skipped: its condition taken apart, and the jobs before it."""

from collections.abc import Iterator

from wflint.expr.syntax import Call, Expr, Logical, references
from wflint.expr.values import Array, Holes, Object, Option, Unknown, Value, display, to_text
from wflint.model.text import Text
from wflint.model.workflow import Job
from wflint.plan.model import Operand
from wflint.scenarios.contexts import Place
from wflint.scenarios.runs import Reach, WorkflowRun

_TRUTHS = {True: "true", False: "false", None: "undecided"}


def written(condition: Text) -> str:
    """On one line, without `${{ }}`."""
    return " ".join(condition.text.strip().removeprefix("${{").removesuffix("}}").split())


def operands(run: WorkflowRun, job: Job) -> list[Operand]:
    """The job's whole condition first, then its parts, each followed by its own parts or the values that it reads."""
    condition, reach = job.condition, run.reach(job)
    if condition is None:
        return []
    place = Place(run.header(job), all_goes_well=reach is Reach.ALWAYS)
    if condition.tree is None:
        return [Operand(0, written(condition), _TRUTHS[place.value(condition).truth])]
    found = list(_operands(place, condition, condition.tree, 0, True))
    return [found[0]._replace(text=written(condition)), *found[1:]]


def _operands(place: Place, text: Text, node: Expr, depth: int, decides: bool) -> Iterator[Operand]:
    truth = place.expression(text, node).truth
    decides = decides and truth is not None
    if not isinstance(node, Logical):
        is_status = isinstance(node, Call) and not node.children
        yield Operand(depth, source_of(text, node), _TRUTHS[truth], decides and not (is_status and truth))
        for read in references(node):
            value = _shown(place.expression(text, read.node))
            yield Operand(depth + 1, source_of(text, read.node), value, is_value=True)
        return
    yield Operand(depth, "all of" if node.operator == "&&" else "any of", _TRUTHS[truth])
    # One operand is enough to make `&&` false or `||` true; otherwise it takes them all.
    is_one_enough = truth is (node.operator == "||")
    first = next((child for child in node.children if place.expression(text, child).truth is truth), None)
    for child in node.children:
        yield from _operands(place, text, child, depth + 1, decides and (child is first or not is_one_enough))


def source_of(text: Text, node: Expr) -> str:
    """A node's offsets leave out brackets at its edges."""
    source = " ".join(text.source_of(node).split())
    bare = "".join(source.split("'")[::2])
    extra = bare.count("(") - bare.count(")")
    return "(" * -extra + source + ")" * extra


def _shown(value: Value) -> str:
    if any(isinstance(option, Unknown) for option in value.options):
        return "unknown"
    return " or ".join(map(_option, value.options))


def _option(option: Option) -> str:
    if isinstance(option, Array):
        return f"[{', '.join(map(_shown, option.items))}]"
    if isinstance(option, Object):
        return f"{{{', '.join(f'{key}: {_shown(each)}' for key, each in option.members.items())}}}"
    if isinstance(option, (str, Holes, Unknown)):
        return f"'{display(option)}'"
    return "null" if option is None else to_text(option)


def skipped_before(run: WorkflowRun, job: Job) -> list[str]:
    """The ids of the jobs upstream that are skipped on their own account."""
    graph, pending = run.dry_run.graph(run.workflow), [job]
    found: dict[Job, None] = {}
    while pending:
        fresh = [need for need in graph.needs[pending.pop()] if need not in found]
        found |= dict.fromkeys(fresh)
        pending += fresh
    return [each.id for each in found if not run.can_run(each) and not follows_skipped(run, each)]


def follows_skipped(run: WorkflowRun, job: Job) -> bool:
    """Whether it is skipped because a job upstream is, whatever its condition says."""
    return run.has_skipped_ancestor(job) and not (job.condition and job.condition.has_status_function)


def cause_of_skip(run: WorkflowRun, job: Job) -> str:
    """The skipped jobs upstream, or the parts of the condition that made it false."""
    if follows_skipped(run, job):
        return ", ".join(skipped_before(run, job))
    return "; ".join(f"{each.text} is {each.value}" for each in operands(run, job) if each.decides)


def _has_no_legs(run: WorkflowRun, job: Job) -> bool:
    matrix = run.header(job).value_of(job.matrix.node).only if job.matrix else None
    members = matrix.members.items() if isinstance(matrix, Object) else ()
    axes = (axis.only for name, axis in members if name not in ("include", "exclude"))
    return run.matrix(job).is_empty or any(isinstance(axis, Array) and not axis.items for axis in axes)


def verdict(run: WorkflowRun, job: Job) -> tuple[Reach, str]:
    """Whether a job runs and, unless it always does, what stands in its way."""
    reach = run.reach(job)
    if reach is not Reach.NEVER and _has_no_legs(run, job):
        return Reach.NEVER, "its matrix is empty"
    if reach is Reach.ALWAYS:
        return reach, ""
    follows_needs = not (job.condition and job.condition.has_status_function)
    if reach is Reach.NEVER:
        return reach, "needs a skipped job" if follows_skipped(run, job) else "its condition is false"
    if job.condition is None or (follows_needs and run.header(job).value(job.condition).truth):
        return reach, "needs a job that may be skipped"
    return reach, "if " + written(job.condition)
