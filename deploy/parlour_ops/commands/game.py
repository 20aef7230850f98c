"""`parlour game`."""

import re
import shlex
import traceback
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import click

from parlour import ErrorCode, Game, ParlourError, find_game, game_names
from parlour._text import printable
from parlour.testing import CHECKS, GameFault, check_game
from parlour_ops.stack.services import service_names
from parlour_ops.terminal.output import print_line


@click.group()
def game() -> None:
    """Write and check games of your own."""


@game.command()
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
def new(folder: Path) -> None:
    """Write the folder NAME: a package with a small game of that name, to be changed."""
    name = folder.name.lower()
    if not re.fullmatch(r"[a-z]([a-z0-9_-]{0,28}[a-z0-9])?", name):
        raise ParlourError(
            ErrorCode.BAD_GAME,
            f"'{printable(name, 40)}' cannot be a game's name: use up to 30 letters, digits, "
            "- and _, starting with a letter",
        )
    if name in (*game_names(), *service_names(), "redis", "rabbitmq", "epmd", "supervisor"):
        raise ParlourError(ErrorCode.BAD_GAME, f"a game or a service is called '{name}' already")
    package = f"{name.replace('-', '_')}_game"
    folder.mkdir()
    (folder / package).mkdir()
    for target in (folder / "pyproject.toml", folder / package / "__init__.py"):
        starter = files("parlour_ops").joinpath("starters", "game", f"{target.name}.txt")
        text = Template(starter.read_text("utf-8")).substitute(name=name, package=package)
        target.write_text(text, encoding="utf-8")
    print_line(f"Wrote {folder}. Try it:")
    print_line(f"  pip install --editable {shlex.quote(str(folder.resolve()))}")
    print_line(f"  parlour game check {name}")
    print_line(f"  parlour play {name}")


@game.command()
@click.argument("name")
@click.option(
    "--seed", type=click.IntRange(0, 10**9), help="Try only this seed, as a fault gives it."
)
def check(name: str, seed: int | None) -> None:
    """Run the checks that every game must pass on the installed game NAME."""
    rules = _load(name)
    for each in CHECKS:
        try:
            check_game(rules, seed=seed, checks=[each])
        except GameFault as fault:
            print_line(f"{each}: FAILED: {fault.message}")
            raise ParlourError(
                fault.code,
                f"{rules.name} fails the check {each} with seed {fault.seed}; to see it again: "
                f"parlour game check {rules.name} --seed {fault.seed}",
            ) from None
        print_line(f"{each}: passed")
    print_line(f"{rules.name} passes every check.")


def _load(name: str) -> Game[Any]:
    try:
        rules = find_game(name)
    except ParlourError:
        raise
    except Exception as error:
        traceback.print_exc()
        raise ParlourError(ErrorCode.BAD_GAME, f"the game does not load: {error}") from None
    if not isinstance(rules, Game) or rules.name != name.strip().lower():
        raise ParlourError(
            ErrorCode.BAD_GAME, f"the entry point '{name}' must be a `Game` with that name"
        )
    return rules
