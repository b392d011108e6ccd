"""`wflint server`."""

import gc
from importlib.util import find_spec

import click

from wflint.errors import UsageError


@click.command("server")
@click.option("--stdio", is_flag=True, hidden=True)  # some clients add it unasked
def command(stdio: bool) -> None:
    """Run the language server on standard input and output."""
    if find_spec("pygls") is None:
        raise UsageError("the language server needs pygls: install wflint with its `server` extra")
    from wflint.engine.registry import all_rules
    from wflint.lsp.server import create_server

    server = create_server()
    all_rules()
    gc.freeze()
    gc.set_threshold(2_000_000, 1, 1)  # a last resort: the session collects between runs
    server.start_io()
