"""The `wflint` command."""

import gc
import os
import signal
import sys
from contextlib import suppress

from wflint.errors import INTERRUPTED
from wflint.importing import install_finder


def run() -> None:
    # Nearly everything that a run allocates lives until it ends, so looking for garbage only costs time.
    gc.set_threshold(2_000_000, 50, 50)
    install_finder()
    code = INTERRUPTED
    try:
        # An import may swallow a KeyboardInterrupt or wrap it in another error, and there is nothing to clean up yet.
        usual = signal.getsignal(signal.SIGINT)
        if usual is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
        from wflint.cli.replay import cached

        def afresh() -> int:
            from wflint.cli.commands import exit_code

            signal.signal(signal.SIGINT, usual)
            return exit_code()

        code = cached(sys.argv[1:], afresh)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError, ValueError):
                stream.flush()
    except KeyboardInterrupt:
        pass
    os._exit(code)  # freeing every object one by one would add a tenth to the run
