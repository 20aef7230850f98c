"""The `parlour` command."""

import gc
import io
import pkgutil
import sys
from typing import Final

import click

from parlour._system.signals import on_termination, repeat_dropped_interruptions
from parlour._text import printable
from parlour.errors import ParlourError

COMMANDS: Final = {
    "demo": "demo:demo",
    "play": "play:play",
    "bot": "bot:bot",
    "submit": "submit:submit",
    "submissions": "submissions:submissions",
    "game": "game:game",
    "login": "login:login",
    "logout": "login:logout",
    "sandbox": "sandbox:sandbox",
    "compare": "compare:compare",
    "tournament": "tournament:tournament",
    "verify": "verify:verify",
    "replay": "replay:replay",
    "review": "review:review",
    "up": "stack:up",
    "down": "stack:down",
    "status": "stack:status",
    "doctor": "doctor:doctor",
    "logs": "stack:logs",
    "web": "web:web",
    "backup": "backup:backup",
    "restore": "backup:restore",
    "compose": "compose:compose",
    "account": "account:account",
    "privacy": "privacy:privacy",
    "table": "table:table",
    "leaderboard": "leaderboard:leaderboard",
    "records": "records:records",
    "tarot": "tarot:tarot",
    "poker": "poker:poker",
    "serve": "serve:serve",
}
RUN_A_HALL: Final = ("stack", "doctor", "backup", "compose", "serve", "web")
"""The modules for a hall on this machine, which are never imported on Windows."""


class _Commands(click.Group):
    """Imports a command only when it is run, which keeps services small and start-up quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.lower() not in COMMANDS:
            return None
        if sys.platform == "win32" and COMMANDS[cmd_name.lower()].startswith(RUN_A_HALL):
            return _refuse_on_windows
        command: click.Command = pkgutil.resolve_name(
            f"parlour_ops.commands.{COMMANDS[cmd_name.lower()]}"
        )
        return command


@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
def _refuse_on_windows() -> None:
    """Needs Linux or macOS."""
    raise click.ClickException(
        "a hall runs on Linux or macOS; on Windows, install Parlour in WSL 2 and start it there, "
        "with `parlour up` or in containers with `parlour compose up`"
    )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="parlour")
def parlour() -> None:
    """A game hall where bots and people play at refereed tables."""


def main() -> None:
    gc.set_threshold(20_000)  # messages are freed by their counts, and long before a collection
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale or the console says
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    repeat_dropped_interruptions()
    try:
        with on_termination():
            sys.exit(parlour(prog_name="parlour", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except ParlourError as error:
        _fail(error.message)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str, status: int = 1) -> None:
    click.echo(f"parlour: {printable(message)}", err=True)
    sys.exit(status)
