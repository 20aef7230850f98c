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

from parlour_ops.examples import complete_help

SECTIONS: Final = {
    "To begin with, and for students": {
        "demo": ("demo", "Have the house bots play a short tournament of every game."),
        "bot": ("bot", "Write, check and run bots."),
        "play": ("play", "Have bots play a game."),
        "replay": ("replay", "Show a recorded game."),
        "review": ("review", "List the moves that cost a seat the most."),
        "login": ("login", "Check an account's URL, and save it for later commands."),
        "logout": ("login", "Forget the URL that `parlour login` saved."),
        "submit": ("submit", "Hand in a bot: a file, a folder or a zip."),
    },
    "For teachers": {
        "course": ("course", "Add, staff, archive and erase courses."),
        "account": ("account", "Add, list and remove players' accounts."),
        "submissions": ("submissions", "Set assignments, and manage the bots that are handed in."),
        "tournament": ("tournament", "Run tournaments, mark a class, and show the results."),
        "mark": ("mark", "Mark a class's hand-ins and fill its gradebook, with no hall."),
        "autograder": ("autograder", "Write an autograder for Gradescope."),
        "privacy": ("privacy", "Show or change what the hall shows about its players."),
        "sandbox": ("sandbox", "Check the sandbox in which other people's bots run."),
    },
    "For researchers": {
        "compare": ("compare", "Find out which of two bots is stronger."),
        "exploit": ("exploit", "Measure how much a poker bot can be beaten for."),
        "verify": ("verify", "Check every move and score of recorded games."),
        "records": ("records", "List and download a hall's finished games."),
        "game": ("game", "Write and check games of your own."),
        "poker": ("poker", "Value poker hands, and work out their chances."),
    },
    "For clubs": {
        "web": ("web", "Print a link that signs a browser in."),
        "table": ("table", "Open, look at and run a hall's tables."),
        "leaderboard": ("leaderboard", "Rank the players by their rated games on the hall."),
        "tarot": ("tarot", "Score French Tarot that is played with real cards."),
    },
    "For whoever runs the hall": {
        "up": ("stack", "Start a hall on this machine."),
        "down": ("stack", "Stop the hall, and keep its data."),
        "status": ("stack", "Show the hall's processes, and whether they are ready."),
        "doctor": ("doctor", "Check this machine and its hall, and say what to do."),
        "logs": ("stack", "Show the logs of the hall's processes."),
        "backup": ("backup", "Write all that the hall holds to a file."),
        "restore": ("backup", "Restore the hall from a backup."),
        "compose": ("compose", "Run the hall in containers."),
        "serve": ("serve", "Run one of a hall's services in the foreground."),
    },
}
"""The sections of `parlour --help`. Each command has its module in `commands`, and its line."""
COMMANDS: Final = {name: entry for section in SECTIONS.values() for name, entry in section.items()}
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
    "segno",
    "sqlalchemy",
    "structlog",
    "tzdata",
    "uvloop",
)
"""The libraries of the `hall` extra. Only the commands in `HALL_MODULES` may import them."""


class _Commands(click.Group):
    """Lists the commands from `COMMANDS`, and imports only the one that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, section in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), line) for name, (_, line) in section.items()]
                )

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
        complete_help(command, name)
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


_EPILOG: Final = """\
\b
`parlour COMMAND --help` explains a command, and gives an example.
To complete commands with Tab, add this line to ~/.bashrc:
  eval "$(_PARLOUR_COMPLETE=bash_source parlour)"
For zsh or fish, write zsh_source or fish_source.
"""


@click.group(
    cls=_Commands, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"]}
)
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
