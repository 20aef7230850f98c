"""Measuring one bot by an assignment's file, at a student's home or in an autograder."""

import dataclasses
from pathlib import Path
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._bots.spec import BotSpec
from parlour._house.bots import house_bot_names
from parlour._protocol.names import house_player
from parlour._text import printable
from parlour.messages.arena import Entrant
from parlour.messages.marks import Mark
from parlour_arena.file.toml_file import fault, read_toml, tidy_keys
from parlour_arena.file.tournament_file import KEYS, TournamentFile
from parlour_arena.marking.examiner import Examiner
from parlour_arena.marking.local import LocalMarkings
from parlour_arena.schedule.terms import checked, prefix_errors
from parlour_course.marks.scheme import check_scheme, references, scheme_fault
from parlour_course.marks.text import mark_text

MAX_LISTS: Final = 5
"""How many lists of practice deals are tried, since one may not tell the references apart."""

_ENTRANT: Final = Entrant("your bot", "bot")


class Measured(NamedTuple):
    mark: Mark
    mean: float
    """Its mean result for a game."""
    lowest_wins: bool
    first_fault: str
    """The log of the first game that it forfeited. This may give that game's deal away."""


def require_measured(file: TournamentFile) -> None:
    if file.scheme is None:
        raise fault("it has no [marks] table, which says what each mark takes")
    if file.scheme.contest:
        raise scheme_fault("a contest's marks depend on the whole class, and so need a hall")


def read_for_one(path: Path) -> TournamentFile:
    """Read the file with no seed, and with only its references and one bot as the entrants."""
    file = TournamentFile.read(path, with_entrants=False)
    with prefix_errors(str(path)):
        require_measured(file)
        assert file.scheme is not None
        check_scheme(file.scheme, names := references(file.scheme))
        listed = tidy_keys(read_toml(path), KEYS).get("entrants")
        table = listed if isinstance(listed, dict) else {}
        bots = {name: _house_bot(name, str(table.get(name, name))) for name in names}
        entrants = [Entrant(name, house_player(bot.label)) for name, bot in bots.items()]
        terms = checked(replace(file.terms, entrants=[*entrants, _ENTRANT], method="alone"))
    return dataclasses.replace(file, terms=terms, bots=[*bots.values(), None], seed=None)


def _house_bot(name: str, text: str) -> BotSpec:
    if text.partition("?")[0].strip().lower() not in house_bot_names():
        raise scheme_fault(f"the reference '{printable(name)}' is no house bot, so it is not here")
    return BotSpec.parse(text)


def try_references(file: TournamentFile, examiner: Examiner, seed: str) -> None:
    """Refuse a scheme that cannot tell its references apart on the deals of `seed`."""
    file = dataclasses.replace(file, seed=seed)
    markings = LocalMarkings(examiner.folder, examiner.workers)
    markings.measure(file, None, examiner.pool, examiner.progress, {})


def measure_one(file: TournamentFile, examiner: Examiner, digest: str, seed: str) -> Measured:
    """`file` is from `read_for_one`, and `digest` from the examiner."""
    file = dataclasses.replace(file, bots=[*file.bots[:-1], examiner.bot(digest)], seed=seed)
    markings = LocalMarkings(examiner.folder, examiner.workers)
    marking = markings.measure(file, examiner.sandbox, examiner.pool, examiner.progress, {})
    [mark], standings = markings.marks(marking.id, None).marks, markings.standings(marking.id)
    mean = next(row.mean for row in standings.rows if row.name == mark.name)
    [games] = markings.games_of(marking.id, [mark])
    logs = (game.log for game in games if game.fault)
    return Measured(mark, mean, standings.lowest_wins, next(logs, ""))


def practise(file: TournamentFile, examiner: Examiner, digest: str, seed: str) -> Measured:
    """Measure a bot on deals that give no mark."""
    for number in range(1, MAX_LISTS):
        try:
            return measure_one(file, examiner, digest, f"{seed}/{number}")
        except ParlourError as error:
            if error.code != ErrorCode.BAD_TOURNAMENT:
                raise
    return measure_one(file, examiner, digest, f"{seed}/{MAX_LISTS}")


def expectation_text(mark: Mark) -> str:
    text = f"The mark to expect is {mark_text(mark) or 'not set'}."
    if mark.interval:
        low, high = mark.interval
        text += f" Its 95 % interval is {low:g} to {high:g}."
    return f"{text}\nWhy: {mark.reason}."
