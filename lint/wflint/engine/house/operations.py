"""Indexing and comparison, where those of house rules differ from GitHub's."""

from wflint.engine.house.properties import Property, property_at
from wflint.engine.house.readings import ELSEWHERE, MORE, UNSET, Part, Placed, Subject, Unset, items_of, listed
from wflint.expr.operators import STAR, compare, equal, index
from wflint.expr.values import NULL, UNKNOWN, Array, Holes, Option, Unknown, Value, members_of, to_text


def is_vague(value: Value) -> bool:
    """Whether it, or an item of it, is not one known value."""
    if len(value.options) > 1 or not value.is_known:
        return True
    return isinstance(value.only, Array) and any(map(is_vague, value.only.items))


def read_property(subject: Subject, found: Property, keys: list[Value]) -> Value:
    """What it holds under these keys, or else all of it."""
    if found.name.startswith("command."):
        is_at_hand = subject.invocation is not None
    else:
        # An action that stands alone has no job around it.
        is_at_hand = subject.step_run is not None if found.name.startswith("step.") else not subject.run.job.action
    if not is_at_hand:
        return ELSEWHERE
    if not keys:
        return found.get(subject)
    if found.member and keys[0] is STAR and found.key_names:
        return listed(member_of(found.member(subject, key), keys[1:]) for key in found.key_names())
    if found.member and keys[0].text is not None:
        return member_of(found.member(subject, keys[0].text), keys[1:])
    return member_of(found.get(subject), keys)


def member_of(value: Value, keys: list[Value]) -> Value:
    """As GitHub's `.` and `[ ]`. A job, step or command has its properties as keys."""
    if not keys or value is ELSEWHERE or value is MORE:
        return value
    if isinstance(value, Part):
        subject = value.subject
        kind = "command" if subject.invocation else "step" if subject.step_run else "job"
        found = property_at((kind, *(key.display.lower() for key in keys)))
        return read_property(subject, found[0], keys[found[1] - 1 :]) if found else UNKNOWN
    if len(value.options) > 1 or not value.is_known:
        return UNKNOWN
    if keys[0] is STAR:
        inner = [member_of(each, keys[1:]) for each in members_of(value.only)]
        flat = (item for each in inner for item in (items_of(each) if STAR in keys[1:] else [each]))
        return listed(each for each in flat if not isinstance(each, Unset))
    items = members_of(value.only)
    if MORE in items and items.index(MORE) <= (keys[0].number or 0):
        return UNKNOWN
    member = index(Value(value.options), keys[0])
    if member is NULL:
        return Unset(value.locate) if isinstance(value, Placed) else UNSET
    return member_of(member, keys[1:])


def compared(sign: str, left: Value, right: Value) -> bool | None:
    """None is unknown."""
    one, other = left.options[0], right.options[0]
    is_single = len(left.options) == 1 == len(right.options)
    if sign == "==" and is_single and type(one) is str and type(other) is str and (one + other).isascii():
        return one.lower() == other.lower()  # as `compare` would find, far more slowly
    if isinstance(left, Unset) or isinstance(right, Unset):
        return _with_unset(sign, left, right)
    answers = {compare(sign, *_alike(a, b)) for a in left.options for b in right.options}
    return answers.pop() if len(answers) == 1 else None


def _alike(left: Option, right: Option) -> tuple[Option, Option]:
    """`false` and `'false'` are one value to an action, though not to GitHub's `==`."""
    if isinstance(left, bool) and isinstance(right, str):
        return to_text(left), right
    return (left, to_text(right)) if isinstance(right, bool) and isinstance(left, str) else (left, right)


def _with_unset(sign: str, left: Value, right: Value) -> bool | None:
    """GitHub would take it for 0 and `false`, and so pass `retention-days <= 7` where there is none."""
    unset, other = (left, right) if isinstance(left, Unset) else (right, left)
    assert isinstance(unset, Unset)
    if unset.default and other.only not in (None, ""):
        return compared(sign, unset.default, right) if unset is left else compared(sign, left, unset.default)
    if sign not in ("==", "!="):
        return False
    empty = {equal(each, "") if isinstance(each, Unknown | Holes) else each in (None, "") for each in other.options}
    is_empty = empty.pop() if len(empty) == 1 else None
    return None if is_empty is None else is_empty == (sign == "==")
