"""wflint: a linter that dry-runs GitHub Actions workflows. Only the names exported here are public."""

from importlib import import_module

from wflint.errors import InternalError, UsageError
from wflint.version import __version__

# Not from `typing`: under `python -m wflint`, a linted repository could still supply that module here.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from wflint.engine.diagnostic import Diagnostic, Location
    from wflint.engine.library import lint

__all__ = ["Diagnostic", "InternalError", "Location", "UsageError", "__version__", "lint"]

_HOMES = {"Diagnostic": "diagnostic", "Location": "diagnostic", "lint": "library"}


def __getattr__(name: str) -> object:
    """The engine is imported on first use, so that the command can set the process up before."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"wflint.engine.{_HOMES[name]}"), name)
