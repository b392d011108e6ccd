"""wflint: a linter that dry-runs GitHub Actions workflows. Only the names exported here are public."""

from wflint.engine.diagnostic import Diagnostic, Location
from wflint.engine.library import lint
from wflint.errors import InternalError, UsageError
from wflint.version import __version__

__all__ = ["Diagnostic", "InternalError", "Location", "UsageError", "__version__", "lint"]
