"""Write diagnostics for people and for programs."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from wflint.engine.diagnostic import Diagnostic
from wflint.engine.linting import Outcome

FORMATS = ("text", "concise", "json", "sarif", "github", "markdown")


class Report(NamedTuple):
    diagnostics: list[Diagnostic]
    outcomes: list[Outcome]
    colour: bool = False
    is_from_disk: bool = True


def render(report: Report, format: str) -> str:
    """Each format is a module with a `render`, imported only when it is asked for."""
    write: Callable[[Report], str] = import_module(f"wflint.report.{format}_format").render
    return write(report)
