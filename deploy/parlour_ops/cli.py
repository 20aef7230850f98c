"""The `parlour` command.

The rest of Parlour is imported only when a command runs, so that `parlour --help` is quick.
"""

import gc
import io
import shlex
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Final

import click

COMMANDS: Final = {
    "demo": ("demo", "Have the house bots play a short tournament of every game."),
    "play": ("play", "Have bots play a game."),
    "bot": ("bot", "Write, check and run bots."),
    "submit": ("submit", "Hand in a bot: a file, a folder or a zip."),
    "submissions": ("submissions", "List and manage the bots that are handed in."),
    "game": ("game", "Write and check games of your own."),
    "login": ("login", "Check an account's URL, and save it for later commands."),
    "logout": ("login", "Forget the URL that `parlour login` saved."),
    "sandbox": ("sandbox", "Check the sandbox in which other people's bots run."),
    "compare": ("compare", "Find out which of two bots is stronger."),
    "exploit": ("exploit", "Measure how much a poker bot can be beaten for."),
    "tournament": ("tournament", "Run tournaments, and show their standings."),
    "verify": ("verify", "Check every move and score of recorded games."),
    "replay": ("replay", "Show a recorded game."),
    "review": ("review", "List the moves that cost a seat the most."),
    "up": ("stack", "Start a hall on this machine."),
    "down": ("stack", "Stop the hall, and keep its data."),
    "status": ("stack", "Show the hall's processes, and whether they are ready."),
    "doctor": ("doctor", "Check this machine and its hall, and say what to do."),
    "logs": ("stack", "Show the logs of the hall's processes."),
    "web": ("web", "Print a link that signs a browser in."),
    "backup": ("backup", "Write all that the hall holds to a file."),
    "restore": ("backup", "Restore the hall from a backup."),
    "compose": ("compose", "Run the hall in containers."),
    "account": ("account", "Add, list and remove players' accounts."),
    "course": ("course", "Add, staff, archive and erase courses."),
    "privacy": ("privacy", "Show or change what the hall shows about its players."),
    "table": ("table", "Open, look at and run a hall's tables."),
    "leaderboard": ("leaderboard", "Rank the players by their rated games on the hall."),
    "records": ("records", "List and download a hall's finished games."),
    "tarot": ("tarot", "Score French Tarot that is played with real cards."),
    "poker": ("poker", "Value poker hands, and work out their chances."),
    "serve": ("serve", "Run one of a hall's services in the foreground."),
}
"""For each command, its module in `commands`, and its line in `parlour --help`."""
HALL_MODULES: Final = ("backup", "compose", "doctor", "serve", "stack", "web")
"""The modules whose commands run or look after a hall on this machine."""
HALL_LIBRARIES: Final = (
    "aiohttp",
    "alembic",
    "cryptography",
    "openskill",
    "prometheus_client",
    "psycopg",
    "redis",
    "sqlalchemy",
    "structlog",
    "uvloop",
)
"""The libraries of the `hall` extra. Only the commands in `HALL_MODULES` may import them."""


class _Commands(click.Group):
    """Lists the commands from `COMMANDS`, and imports only the one that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.lower()
        if name not in COMMANDS:
            return None
        module, _ = COMMANDS[name]
        if module in HALL_MODULES and (reason := _why_no_hall_can_run(name)):
            if ctx.resilient_parsing:  # the shell is completing a word, and wants no error
                return None
            raise click.ClickException(reason)
        command: click.Command = getattr(import_module(f"parlour_ops.commands.{module}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        from parlour import ParlourError
        from parlour._system.signals import on_termination, repeat_dropped_interruptions

        repeat_dropped_interruptions()
        try:
            with on_termination():
                return super().invoke(ctx)
        except ParlourError as error:
            raise click.ClickException(error.message) from error


def _why_no_hall_can_run(command: str) -> str | None:
    if sys.platform == "win32":
        return (
            "a hall runs on Linux or macOS; on Windows, install Parlour in WSL 2 and start it "
            "there, with `parlour up` or in containers with `parlour compose up`"
        )
    if not all(map(find_spec, HALL_LIBRARIES)):
        # This Python's pip finds Parlour installed, and so fetches only the extra's libraries.
        install = shlex.join([sys.executable, "-m", "pip", "install", "parlour[hall]"])
        return f"`parlour {command}` needs the hall's libraries; install them with: {install}"
    return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="parlour")
def parlour() -> None:
    """A game hall where bots and people play at refereed tables."""


def main() -> None:
    gc.set_threshold(20_000)  # reference counting frees messages, so collecting can be rare
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # whatever the locale or the console says
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(parlour(prog_name="parlour", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        sys.exit(130)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _fail(message: str, status: int = 1) -> None:
    from parlour._text import printable

    click.echo(f"parlour: {printable(message)}", err=True)
    sys.exit(status)
