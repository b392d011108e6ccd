"""The interface of an action or a called workflow."""

from wflint.catalog.releases import release, versions
from wflint.catalog.upkeep import upkeep
from wflint.lsp.assist.interfaces import Parameter, used_by
from wflint.lsp.assist.showing import Writer, bullets, paragraphs
from wflint.model.text import text_of
from wflint.model.workflow import Job, Step

_MAX_LISTED = 15
_MAX_NAMED = 40


def about(writer: Writer, user: Job | Step) -> str:
    uses, used = user.uses, used_by(writer.dry_run, user)
    if uses is None or uses.kind in ("docker", "invalid"):
        return ""
    title = f"**{writer.code(uses.title or uses.text.text)}**"
    if used is None:
        if uses.is_local:
            return ""
        remedy = "name a clone of it under `repositories` in the config"
        return f"{title}: its interface at {writer.code(uses.ref)} is not known. To have it read, {remedy}."
    definition, known = used.definition, release(uses)
    if definition is not None:
        title += f": {writer.prose(definition.name.text, 100)}" if definition.name else ""
        description = text_of(definition.node.entry("description"))
        notes = [writer.prose(description.text) if description else ""]
    elif used.guessed_from:
        notes = [f"This version is not in wflint's catalog. The newest there, {writer.code(used.guessed_from)}, has:"]
    else:
        newest = [each.tag for _, each in versions(uses.name)[-1:] if each != known]
        tag = f"Release {writer.code(known.tag)}" if known and known.tag else "This commit"
        notes = [f"{tag}, from wflint's catalog." + "".join(f" The newest there is {writer.code(t)}." for t in newest)]
    if used.runtime and not used.guessed_from:
        title += f" ({writer.code(used.runtime)})"
    if successor := upkeep(uses.name).get("archived"):
        notes.insert(0, f"It is archived; in its place, use {writer.prose(successor)}.")
    tables = {"Inputs": used.inputs, "Secrets": used.secrets, "Outputs": used.outputs}
    sections = [_section(writer, name, list(table.values())) for name, table in tables.items() if table]
    return paragraphs(title, *notes, *sections or ["It declares no inputs and no outputs."])


def _section(writer: Writer, heading: str, parameters: list[Parameter]) -> str:
    """The required ones first. Past a few, and where there is nothing else to say, only the names."""
    parameters = sorted(parameters, key=lambda each: not each.is_required)
    has_details = any(each.description or each.default for each in parameters)
    listed = parameters[:_MAX_LISTED] if has_details else [each for each in parameters if each.is_required]
    lines = [f"{writer.code(each.name)}{_details(writer, each, 120)}" for each in listed]
    names = writer.codes((each.name for each in parameters[len(listed) :]), limit=_MAX_NAMED)
    if not lines:
        return f"{heading}: {names}"
    return paragraphs(f"{heading}:", bullets(lines + [f"also {names}"] * bool(names)))


def _details(writer: Writer, parameter: Parameter, limit: int) -> str:
    traits = [writer.prose(each) for each in parameter.traits]
    traits += [f"default {writer.code(parameter.default, 60)}"] if parameter.default else []
    text = f": {writer.prose(parameter.description, limit)}" if parameter.description.strip() else ""
    return (f" ({', '.join(traits)})" if traits else "") + text


def described(writer: Writer, parameter: Parameter) -> str:
    details = _details(writer, parameter, 400)
    return f"Input {writer.code(parameter.name)}{details}" if details else ""


def about_parameter(writer: Writer, user: Job | Step, table: str, name: str) -> str:
    used = used_by(writer.dry_run, user)
    parameter = used.passed_under(table).get(name.lower()) if used else None
    if used is None or parameter is None or user.uses is None:
        return ""
    kind = "optional " * (not parameter.is_required) + ("secret" if table == "secrets" else "input")
    title = f"**{writer.code(parameter.name)}**, {kind} of {writer.code(user.uses.title)}"
    title += f" as of {writer.code(used.guessed_from)}" if used.guessed_from else ""
    return paragraphs(title + _details(writer, parameter, 600), writer.prose(parameter.deprecation))
