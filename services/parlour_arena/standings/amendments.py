"""Changes to a finished tournament. The first outcomes stay as they are, beside them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Amendment, Entrant, Tournament
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.schedule.scheduler import game_id

MAX_AMENDMENTS: Final = 1000


class Amended(NamedTuple):
    """What standings are made from."""

    tournament: Tournament
    """With any late entrants."""
    outcomes: list[Outcome]
    reruns: dict[int, list[Outcome]]
    """By entrant, the games that take the place of some of `outcomes`, for that entrant alone."""


def all_entrants(first: Sequence[Entrant], amendments: Iterable[Amendment]) -> list[Entrant]:
    return list(dict.fromkeys([*first, *(it.entrant for it in amendments if it.entrant)]))


def amend(
    tournament: Tournament,
    outcomes: Iterable[Outcome],
    amendments: Sequence[Amendment],
    finished_reruns: Mapping[str, list[Outcome]],
) -> Amended:
    void = {it.game_id for it in amendments if it.game_id}

    def voided(owner: str, games: Iterable[Outcome]) -> list[Outcome]:
        return [
            replace(it, aborted=True) if game_id(owner, it.deal, it.table) in void else it
            for it in games
        ]

    done = {it.entrant: it for it in amendments if it.entrant and it.rerun in finished_reruns}
    known = all_entrants(tournament.terms.entrants, amendments)
    entrants = all_entrants(tournament.terms.entrants, done.values())
    numbers = {known.index(it): number for number, it in enumerate(entrants)}
    reruns = {
        entrants.index(entrant): [
            replace(game, seats=tuple(who and numbers[who] for who in game.seats))
            for game in voided(it.rerun or "", finished_reruns[it.rerun or ""])
        ]
        for entrant, it in done.items()
    }
    hand_ins = {entrant.name: it.hand_in for entrant, it in done.items() if it.hand_in}
    terms = replace(tournament.terms, entrants=entrants)
    whole = replace(tournament, terms=terms, hand_ins=tournament.hand_ins | hand_ins)
    return Amended(whole, voided(tournament.id, outcomes) if void else list(outcomes), reruns)


def require_amendable(tournament: Tournament, amendments: Sequence[Amendment]) -> None:
    if tournament.state != "done":
        raise ParlourError(
            ErrorCode.BAD_TOURNAMENT,
            f"{tournament.terms.name} is {tournament.state}; only a finished one can be amended",
        )
    if len(amendments) >= MAX_AMENDMENTS:
        raise ParlourError(ErrorCode.TOO_LARGE, f"it may have {MAX_AMENDMENTS:,} amendments")


def voiding(
    tournament: Tournament,
    amendments: Sequence[Amendment],
    games_per_deal: int,
    typed: str,
    reason: str,
) -> Amendment | None:
    """Return the amendment that voids the game `typed`, or None if it is void already."""
    require_amendable(tournament, amendments)
    known = _known_game(tournament, amendments, games_per_deal, typed)
    if any(amendment.game_id == known for amendment in amendments):
        return None
    return Amendment(time=datetime.now(UTC), reason=reason, game_id=known)


def _known_game(
    tournament: Tournament, amendments: Sequence[Amendment], games_per_deal: int, typed: str
) -> str:
    found = re.fullmatch(r"(\w+)-([1-9]\d{0,6})-([1-9]\d{0,6})", typed.strip().lower())
    if (
        found
        and found[1] in (tournament.id, *(it.rerun for it in amendments))
        and int(found[2]) <= tournament.games // games_per_deal
        and int(found[3]) <= games_per_deal
    ):
        return found[0]
    raise ParlourError(
        ErrorCode.UNKNOWN_RECORD, f"{tournament.terms.name} has no game '{printable(typed, 70)}'"
    )
