"""Find the command that the arguments name, run it, and turn what it raises into an exit code."""

import errno
import io
from importlib import import_module

import click

from wflint.cli.output import complain, say
from wflint.engine.checking import describe
from wflint.errors import INTERRUPTED, UsageError

# Each is a module of this package with a `command`, imported only when it is asked for.
_COMMANDS = ("check", "rules", "explain", "plan", "review", "init", "config", "test", "server")


class _Commands(click.Group):
    """`wflint ...` is `wflint check ...` unless its first word names another command."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"wflint.cli.{cmd_name}").command if cmd_name in self.list_commands(ctx) else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_named = bool(args) and args[0] in self.list_commands(ctx)
        is_completing = ctx.resilient_parsing and not args
        return super().parse_args(ctx, args if is_named or is_completing else ["check", *args])


main = _Commands("wflint", context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})


def exit_code(arguments: list[str] | None = None) -> int:
    try:
        return main.main(arguments, prog_name="wflint", standalone_mode=False) or 0
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        say(shown.getvalue())
    except UsageError as error:
        complain(str(error))
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):
            return INTERRUPTED
        # click writes `--help` and `--version` itself.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EBADF):
            complain(f"cannot write: {error.strerror}")
        else:
            complain(f"internal error: {describe(error)}")
    return 2
