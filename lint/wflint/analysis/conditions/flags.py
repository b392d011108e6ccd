"""Tell text that stands for a boolean."""

from fnmatch import fnmatchcase

from wflint.analysis.conditions.outcomes import outcomes
from wflint.analysis.conditions.parts import Part
from wflint.analysis.facts import Facts
from wflint.expr.origins import OriginKind
from wflint.expr.values import Value
from wflint.model.parts import Declaration
from wflint_schemas import table


def may_be_the_word_false(facts: Facts, part: Part) -> bool:
    """Only if that is written somewhere as a real choice."""
    declared = part.type.subject
    if isinstance(declared, Declaration) and declared.default and declared.default.text.lower() in ("true", "false"):
        return True
    return any(_has_false(value) for _, value in outcomes(facts, part))


def _has_false(value: Value) -> bool:
    if any(isinstance(option, str) and option.lower() == "false" for option in value.options):
        return True
    return any(origin.carried and _is_flag(origin.name) for origin in value.from_kind(OriginKind.ACTION_OUTPUT))


def _is_flag(origin: str) -> bool:
    action, _, output = origin.partition(":")
    known = table("conditions")["flag_outputs"].get(action)

    def is_among(key: str) -> bool:
        return any(fnmatchcase(output.lower(), glob) for glob in known[key])

    return known is not None and is_among("are") and not is_among("but")
