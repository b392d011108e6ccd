"""Hover and completion at the `CURSOR` of an example, which is laid out as `harness` describes."""

from harness import lay
from lsp.client import CURSOR
from wflint.api import Facts
from wflint.engine.linting import Options, open_target
from wflint.engine.targets import Target
from wflint.errors import UsageError
from wflint.lsp.completion import complete
from wflint.lsp.hover import hover
from wflint.project.repository import Repository
from wflint.project.settings import Settings


def at_cursor(folder, example):
    """The facts, the file that has the cursor, and its offset."""
    lay(folder, example)
    path = next(each for each in folder.rglob("*.y*ml") if CURSOR in each.read_text(encoding="utf-8"))
    text = path.read_text(encoding="utf-8")
    path.write_text(text.replace(CURSOR, ""), encoding="utf-8", newline="")
    try:
        facts, _ = open_target(Target(folder, False), Options())
    except UsageError:
        facts = Facts(Repository(folder), Settings({}))
    return facts, path, text.index(CURSOR)


def completions(folder, example):
    return complete(*at_cursor(folder, example))


def hovered(folder, example):
    found = hover(*at_cursor(folder, example))
    return found and found[0]
