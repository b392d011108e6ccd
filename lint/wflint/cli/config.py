"""`wflint config`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from wflint.cli.options import check_selectors, finish_listing, flags_of, setting_options
from wflint.cli.output import complain, emit
from wflint.engine.config import Config, load_config
from wflint.engine.config.origins import Origin, origins, values_in_force
from wflint.engine.diagnostic import display_path
from wflint.engine.linting import Options
from wflint.engine.redaction import Redactor, without_credentials
from wflint.engine.targets import Target, absolute, repository_around
from wflint.report.inert import inert, inert_json
from wflint.source.edits import render

_WIDEST = 60  # a longer line does not push the other lines' comments to the right


@click.command("config")
@click.argument("folder", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--format", "format_", type=click.Choice(["text", "json"]), default="text", show_default=True)
@setting_options
def command(folder: Path, format_: str, config: Path | None, jobs: int | None, **settings: Any) -> int:
    """Show the config in force for a repository, and where each value comes from.

    It takes the options of `check` that bear on the config.
    """
    root = repository_around(absolute(folder))
    target = Target(root or absolute(folder), is_loose=root is None)
    options = Options(absolute(config) if config else None, flags_of(settings))
    check_selectors([target], options)
    loaded = load_config(target.open(), options.config, options.flags, {})
    found = list(origins(loaded, options.flags))
    text = _json(loaded, found) if format_ == "json" else _text(loaded, found)
    documents = [*(layer.document for layer in loaded.layers), *loaded.peers.documents]
    emit(without_credentials(Redactor(documents).mask(text)), format=format_)
    for notice in loaded.notices:
        complain(notice)
    return finish_listing(loaded.faults)


def _json(config: Config, found: list[Origin]) -> str:
    report = {
        "version": 1,
        "files": [display_path(file.path) for file in config.sources],
        "values": values_in_force(config),
        "origins": [
            {"keys": each.keys, "value": each.value, "source": each.source, "line": each.line or None} for each in found
        ],
        "enforced": [{"by": mandate.name, "rules": sorted(mandate.ids)} for mandate in config.mandates],
    }
    return inert_json(json.dumps(report, indent=2)) + "\n"


def _text(config: Config, found: list[Origin]) -> str:
    """YAML, with each origin as a comment."""
    files = ", ".join(display_path(file.path) for file in config.sources)
    lines = [f"# From {files}, the weakest first." if len(config.sources) > 1 else f"# From {files or 'no file'}."]
    rows = list(_rows(found))
    width = max(len(text) for text, _ in [("", ""), *rows] if len(text) <= _WIDEST)
    lines += [f"{text:{width}}  # {origin}" if origin else text for text, origin in rows]
    for mandate in config.mandates:
        lines += ["", f"# {mandate.name} enforces these under its own values, whatever the other files say:"]
        lines += [f"#   {id}" for id in sorted(mandate.ids)]
    return "".join(f"{inert(line)}\n" for line in lines)


def _rows(found: list[Origin]) -> Iterator[tuple[str, str]]:
    opened: tuple[str, ...] = ()
    for keys, value, is_item, source, line in found:
        parents = keys if is_item else keys[:-1]
        for depth, key in enumerate(parents):
            if opened[: depth + 1] != parents[: depth + 1]:
                yield f"{'  ' * depth}{render(key)}:", ""
        opened, indent, origin = parents, "  " * len(parents), f"{source}:{line}" if line else source
        if is_item:
            yield f"{indent}- {render(value)}", origin
        elif isinstance(value, dict) and value:
            yield f"{indent}{render(keys[-1])}:", origin
            yield from ((f"{indent}  {render(key)}: {render(inner)}", "") for key, inner in value.items())
        else:
            yield f"{indent}{render(keys[-1])}: {render(value)}", origin
