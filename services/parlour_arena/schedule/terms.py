"""What a tournament's terms must satisfy before anything starts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

import msgspec

from parlour import ErrorCode, ParlourError, find_game
from parlour._house.bots import find_house_bot
from parlour._protocol.names import house_bot_of
from parlour._text import printable
from parlour.messages.arena import MAX_CONTEST_ENTRANTS, Terms
from parlour_arena.schedule.seating import Schedule

MAX_GAMES: Final = 200_000
MAX_MEASURED_GAMES: Final = 2_000_000


@contextmanager
def prefix_errors(key: str) -> Iterator[None]:
    """Name the key at fault in any error."""
    try:
        yield
    except ParlourError as error:
        raise ParlourError(error.code, f"{key}: {error.message}") from None


def checked(terms: Terms) -> Terms:
    """Check the terms, and return them with the game's name and options spelled out in full."""
    _check_name("name", terms.name)
    with prefix_errors("game"):
        game = find_game(terms.game)
    with prefix_errors("players"):
        game.read_players(terms.players)
    with prefix_errors("options"):
        options = game.read_options(terms.options)
        game.start(terms.players, options)
    with prefix_errors("field"):
        find_house_bot(game, house_bot_of(terms.field) or "")
    for entrant in terms.entrants:
        _check_name("entrants", entrant.name)
        if (bot := house_bot_of(entrant.player)) is not None:
            with prefix_errors("entrants"):
                find_house_bot(game, bot)
    accounts = [each.player for each in terms.entrants if house_bot_of(each.player) is None]
    for names in (accounts, [entrant.name for entrant in terms.entrants]):
        for name, count in Counter(names).items():
            if count > 1:
                raise _fault("entrants", f"'{printable(name)}' is entered twice")
    if terms.method == "alone":
        games, most = terms.deals * len(terms.entrants), MAX_MEASURED_GAMES
    elif len(terms.entrants) > MAX_CONTEST_ENTRANTS:
        raise _fault("entrants", f"there may be at most {MAX_CONTEST_ENTRANTS}")
    else:
        games, most = terms.deals * Schedule.of(terms).games_per_deal, MAX_GAMES
    if games > most:
        raise _fault("deals", f"that makes {games:,} games, and the limit is {most:,}")
    return msgspec.structs.replace(terms, game=game.name, options=msgspec.to_builtins(options))


def _check_name(key: str, name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise _fault(
            key, f"'{printable(name)}' cannot be a name: it is empty, or cannot be printed"
        )


def _fault(key: str, reason: str) -> ParlourError:
    return ParlourError(ErrorCode.BAD_TOURNAMENT, f"{key}: {reason}")
