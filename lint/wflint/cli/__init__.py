"""The `wflint` command."""

import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    # Nearly everything that a run allocates lives until it ends, so looking for garbage only costs time.
    gc.set_threshold(2_000_000, 50, 50)
    from wflint.cli.commands import exit_code

    code = exit_code()
    with suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)  # freeing every object one by one would add a tenth to the run
