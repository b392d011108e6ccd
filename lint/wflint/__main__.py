import os
import sys

# `python -m` puts the current folder first, where a linted repository's `click.py` would be taken for the library.
if not sys.flags.safe_path and os.path.isdir(sys.path[0]) and os.path.samefile(sys.path[0], os.curdir):
    del sys.path[0]

from wflint.cli import run

run()
