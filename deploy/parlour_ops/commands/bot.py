"""`parlour bot`."""

import asyncio
import shlex
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Final

import click
from msgspec import to_builtins

from parlour import ErrorCode, ParlourError, find_game, game_names
from parlour._bots.clutter import left_out_text
from parlour._bots.debugging import ask_again, read_scene
from parlour._bots.lacks import Lack, lacks_of
from parlour._bots.reading import read_bot_files
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.table import trial_games
from parlour._parsing.options import parse_options
from parlour._remote.bot_client import BotClient, connect_bot
from parlour._remote.event_loop import run_client, until_stopped
from parlour._remote.seat_finder import SeatFinder
from parlour._text import plural
from parlour.messages.accounts import TakenOver, TakeOver
from parlour.messages.catalogue import Notice
from parlour.messages.games import GameEnded, MoveRefused, YouWereEjected
from parlour.messages.submissions import MAX_FILES, MAX_UNPACKED_BYTES
from parlour.messages.tables import FindSeat, GetTable, JoinTable, TableFound
from parlour_arena.file.tournament_file import TournamentFile
from parlour_ops import arguments, hall
from parlour_ops.files.last_ejection import last_ejection_file, remember_ejection
from parlour_ops.terminal.output import print_json, print_line
from parlour_ops.terminal.progress import ProgressBar
from parlour_ops.terminal.results import print_ejections

STARTERS: Final = {"python": "bot.py", "javascript": "bot.js", "java": "Bot.java"}


@click.group()
def bot() -> None:
    """Write, check and run bots."""


@bot.command()
@click.argument("file", required=False, type=arguments.FILE)
@click.option(
    "--language",
    type=click.Choice(list(STARTERS), case_sensitive=False),
    help="Default: the one that FILE's name suggests, or Python.",
)
def new(file: Path | None, language: str | None) -> None:
    """Write a starter bot to FILE."""
    by_suffix = {Path(name).suffix: key for key, name in STARTERS.items()}
    suggested = by_suffix.get(file.suffix.lower()) if file else None
    starter = STARTERS[language or suggested or "python"]
    file, suffix = file or Path(starter), Path(starter).suffix
    file = file if file.suffix else file.with_suffix(suffix)
    if not (language or suggested) and file.suffix != suffix:
        message = f"there are starters only for {', '.join(by_suffix)}; the manual's page on bots "
        raise ParlourError(ErrorCode.BAD_BOT, f"{message}says how to write one in any language")
    if file.suffix != suffix:
        raise ParlourError(ErrorCode.BAD_BOT, f"the name of this starter must end in {suffix}")
    with file.open("xb") as target:
        target.write(files("parlour_ops").joinpath("starters", f"{starter}.txt").read_bytes())
    print_line(f"Wrote {file}. Try it: parlour play dominoes --bot {shlex.quote(file.as_posix())}")


@bot.command()
@click.argument("spec")
@click.argument("tournament", metavar="[FILE.toml]", required=False, type=arguments.FILE)
@click.option("--game", "games", multiple=True, help="A game that the bot plays. Default: all.")
@arguments.players_option
@arguments.options_option
@arguments.move_time_option
@arguments.sandbox_options
def check(
    spec: str,
    tournament: Path | None,
    games: tuple[str, ...],
    players: int | None,
    options: tuple[str, ...],
    move_time: float | None,
    sandbox: bool,
    memory: int | None,
) -> None:
    """Try the bot SPEC against the contracts, in every seat, and say what a hand-in would lack.

    FILE.toml is a tournament's or an assignment's. It gives the game, the clock and the limits.
    """
    candidate, failed, time = BotSpec.parse(spec), [], arguments.time_control(move_time)
    walls, limits, is_handed_in = arguments.sandbox_of(sandbox, memory), Limits(), False
    if tournament:
        if games or options or players or move_time:
            raise click.UsageError("a tournament's file gives the game, its options and the clock")
        file = TournamentFile.read(tournament, with_entrants=False)
        games, players, time = (file.terms.game,), file.terms.players, file.terms.time
        limits = replace(file.limits, memory_mb=memory or file.limits.memory_mb)
        walls = replace(walls, limits=limits) if walls else _sandbox_of(file)
        is_handed_in = file.sandbox is not False
    elif (options or players) and len(games) != 1:
        raise click.UsageError("--option and --players go with one --game")
    lacks = _print_lacks(candidate, limits)
    for game in map(find_game, games or game_names()):
        settings = parse_options(game, options)
        if tournament:
            settings = game.read_options(file.terms.options)
        records = trial_games(candidate, game, game.read_players(players), settings, time, walls)
        if records[-1].ejections or records[-1].aborted:
            remember_ejection(records[-1])
            print_line(f"{game.name}: failed")
            print_ejections(records[-1])
            failed.append(game.name)
        else:
            print_line(f"{game.name}: every contract kept in {plural(len(records), 'game')}")
    if failed:
        hint = "" if games else " (--game names the games that it is meant for)"
        raise ParlourError(
            ErrorCode.BAD_BOT, f"the bot breaks a contract of {', '.join(failed)}{hint}"
        )
    if is_handed_in and not walls and any(lack.is_certain for lack in lacks):
        raise ParlourError(ErrorCode.BAD_BOT, "the bot plays here, but would fail as a hand-in")


def _print_lacks(candidate: BotSpec, limits: Limits) -> list[Lack]:
    if candidate.path is None:
        return []
    candidate.source()  # which refuses a bot that has no entry
    with suppress(ParlourError):  # the reason is among the lacks
        if left_out := left_out_text(read_bot_files(candidate.path).left_out):
            print_line(left_out, err=True)
    lacks = lacks_of(candidate.path, limits)
    for lack in lacks:
        print_line(lack.text, err=True)
    return lacks


def _sandbox_of(file: TournamentFile) -> Sandbox | None:
    """Return the tournament's sandbox, or None if it is optional and this machine has none."""
    try:
        return None if file.sandbox is False else Sandbox.require(file.limits)
    except ParlourError as error:
        if file.sandbox:
            raise
        print_line(f"Checking without the tournament's sandbox: {error.message}.", err=True)
        return None


@bot.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.argument("assignment", metavar="FILE.toml", type=arguments.FILE)
@arguments.json_option
@arguments.workers_option
def mark(path: Path, assignment: Path, as_json: bool, workers: int) -> None:
    """Show the mark to expect for the bot at PATH, by the [marks] of an assignment's file.

    The bot is tried and measured as a hand-in is, but on new deals each time.
    """
    # These load SciPy, which the other commands for bots do without.
    from parlour_arena.marking.examiner import Examiner, assignment_of
    from parlour_arena.marking.one_bot import expectation_text, practise, read_for_one

    file, candidate = read_for_one(assignment), BotSpec.parse(str(path.absolute()))
    lacks = _print_lacks(candidate, file.limits)
    try:
        walls = Sandbox.require(file.limits)
    except ParlourError as error:
        walls = None
        print_line(f"Measuring without the sandbox, since {error.message}.", err=True)
        print_line("So no limit is enforced but the clock, which is the wall clock.", err=True)
    if not walls and file.sandbox is not False and any(lack.is_certain for lack in lacks):
        raise ParlourError(ErrorCode.BAD_BOT, "the bot would fail as a hand-in")
    with (
        TemporaryDirectory() as folder,
        ProgressBar("done") as progress,
        Examiner(assignment_of(file), walls, Path(folder), workers, progress) as examiner,
    ):
        digest = examiner.add(read_bot_files(path, MAX_UNPACKED_BYTES, MAX_FILES).files)
        if (verdict := examiner.verdict(digest)).fault:
            for line in verdict.log.splitlines():
                print_line(line, err=True)
            raise ParlourError(ErrorCode.BAD_BOT, f"the bot fails its trial: {verdict.fault}")
        found = practise(file, examiner, digest, token_hex(16))
    for line in found.first_fault.splitlines():
        print_line(line, err=True)
    if as_json:
        print_json(found.mark)
        return
    for line in expectation_text(found.mark).splitlines():
        print_line(line)


@bot.command()
@click.argument("spec")
@click.argument("file", required=False, type=arguments.EXISTING_FILE)
@click.option(
    "--game",
    "number",
    type=click.IntRange(1),
    help="Which game of FILE. Default: the last with an ejection.",
)
@click.option("--seat", type=click.IntRange(0), help="Whose ejection, if the game has several.")
@click.option(
    "--pdb", "opens_debugger", is_flag=True, help="Open Python's debugger at an exception."
)
def debug(
    spec: str, file: Path | None, number: int | None, seat: int | None, opens_debugger: bool
) -> None:
    """Put the bot SPEC back at the turn where it was ejected, with no clock.

    FILE holds records, or a `you_were_ejected` report. By default it is the latest ejection that
    `play`, `bot check` or `bot run` saw. A Python bot runs in this process, so that
    `breakpoint()` works.
    """
    is_latest, candidate, file = file is None, BotSpec.parse(spec), file or last_ejection_file()
    if not file.exists():
        raise click.UsageError(
            "no bot has been ejected here yet; give a file of records, or a report"
        )
    scene = read_scene(file, number, seat, candidate.label)
    ejection, turn = scene.ejection, scene.turns[-1]
    if is_latest:
        print_line(
            "This is the latest ejection on this machine. For a hand-in that failed, "
            "first run `parlour bot check`.",
            err=True,
        )
    print_line(
        f"Seat {ejection.seat} was ejected under the contract {ejection.contract}: "
        f"{ejection.message}"
    )
    earlier_turns = plural(len(scene.turns) - 1, "earlier turn")
    print_line(f"Asking again for {turn.prompt}, after its {earlier_turns}.")
    if fault := ask_again(candidate, scene, opens_debugger=opens_debugger, say=print_line):
        raise ParlourError(ErrorCode.BAD_BOT, f"it fails again: {fault}")


@bot.command()
@click.argument("spec")
@click.option(
    "--url",
    envvar="PARLOUR_URL",
    default=hall.saved_url,
    help="Default: PARLOUR_URL, or the one that `parlour login` saved.",
)
@click.option("--table", "tables", multiple=True, help="Join this table, and stop when it is done.")
@click.option("--game", "games", multiple=True, help="Find games of this, one after another.")
@click.option(
    "--at-once", type=click.IntRange(1, 1000), default=1, help="Tables of each --game. Default: 1."
)
@click.option(
    "--wait",
    type=click.IntRange(0, 3000),
    default=10,
    metavar="SECONDS",
    help="For other players, until house bots fill in. Default: 10.",
)
@arguments.players_option
@arguments.options_option
@click.option("--quiet", is_flag=True, help="Print nothing but the bot's own output.")
def run(
    spec: str,
    url: str | None,
    tables: tuple[str, ...],
    games: tuple[str, ...],
    at_once: int,
    wait: int,
    players: int | None,
    options: tuple[str, ...],
    quiet: bool,
) -> None:
    """Connect the bot SPEC to a hall, where it plays every seat that its account holds."""
    if url is None:
        raise click.UsageError("give --url, or first run `parlour login URL`")
    if tables and games:
        raise click.UsageError("give either --table or --game")
    if not games and (at_once > 1 or players is not None or options):
        raise click.UsageError("--at-once, --players and --option go with --game")
    requests = [
        FindSeat(
            game=game.name,
            players=players,
            options=to_builtins(parse_options(game, options)) if options else None,
            fill_after=wait,
        )
        for game in map(find_game, games)
    ]
    finder = SeatFinder(url, requests, at_once) if requests else None
    run_client(until_stopped(_run(BotSpec.parse(spec), url, tables, finder, quiet)))


async def _run(
    spec: BotSpec, url: str, tables: tuple[str, ...], finder: SeatFinder | None, quiet: bool
) -> None:
    own_name, is_replaced = token_hex(8), asyncio.Event()

    def watch(notice: Notice) -> None:
        if isinstance(notice, TakenOver) and notice.bot != own_name:
            is_replaced.set()
        if isinstance(notice, YouWereEjected):
            remember_ejection(notice)
        if finder:
            finder.notice(notice)
        if not quiet:
            _print_notice(notice)

    async with connect_bot(url, spec, watch) as bot_client:
        bot_client.client.send(TakeOver(bot=own_name))
        if not quiet:
            print_line(f"Connected as {bot_client.client.name}.")
        playing = asyncio.create_task(finder.seek() if finder else _play_at(bot_client, tables))
        replaced = asyncio.create_task(is_replaced.wait())
        try:
            await asyncio.wait([playing, replaced], return_when=asyncio.FIRST_COMPLETED)
        finally:
            replaced.cancel()
            playing.cancel()
            with suppress(asyncio.CancelledError):
                await playing
    if is_replaced.is_set():
        print_line("A newer bot of this account has taken over, so this one stops.", err=True)


async def _play_at(bot_client: BotClient, tables: tuple[str, ...]) -> None:
    """Join the tables, and return when they are done. If there are none, never return."""
    for table in tables:
        await bot_client.client.request(JoinTable(table=table), TableFound)
    while not (tables and await _are_done(bot_client, tables)):  # noqa: ASYNC110
        await asyncio.sleep(0.5)


async def _are_done(bot_client: BotClient, tables: tuple[str, ...]) -> bool:
    if bot_client.is_playing:
        return False
    with suppress(ParlourError):  # if the hall does not answer, the caller asks again
        for table in tables:
            found = await bot_client.client.request(GetTable(table=table), TableFound, timeout=2)
            if found.table.state != "done":
                return False
        return True
    return False


def _print_notice(notice: Notice) -> None:
    match notice:
        case GameEnded(game_id=game_id, seat=seat, scores=scores, result=result):
            outcome = f", a {result.seats[seat or 0].outcome or 'void game'}" if result else ""
            print_line(f"{game_id}: played seat {seat}{outcome}; the scores are {scores}")
        case YouWereEjected(game_id=game_id, contract=contract, message=message, move=move):
            fault = "" if move is None else f" for the move '{move}'"
            print_line(f"{game_id}: ejected{fault}, under the contract {contract}: {message}")
        case MoveRefused(game_id=game_id, contract=contract, message=message):
            print_line(f"{game_id}: move refused, under the contract {contract}: {message}")
