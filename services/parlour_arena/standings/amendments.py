"""Changes to a finished tournament. The first outcomes stay as they are, beside them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Final, NamedTuple

from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._text import printable
from parlour.messages.arena import Amendment, Entrant, Tournament
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.schedule.scheduler import Scheduler, game_id

MAX_AMENDMENTS: Final = 1000


class Amended(NamedTuple):
    """A tournament's results with its amendments applied."""

    tournament: Tournament
    """The tournament, with any late entrants added."""
    outcomes: list[Outcome]
    reruns: dict[int, list[Outcome]]
    """For each entrant who played again, the games that replace its first ones."""


def all_entrants(first: Sequence[Entrant], amendments: Iterable[Amendment]) -> list[Entrant]:
    return list(dict.fromkeys([*first, *(each.entrant for each in amendments if each.entrant)]))


def amend(
    tournament: Tournament,
    outcomes: Iterable[Outcome],
    amendments: Sequence[Amendment],
    finished_reruns: Mapping[str, list[Outcome]],
) -> Amended:
    void = {change.game_id for change in amendments if change.game_id}

    def voided(owner: str, games: Iterable[Outcome]) -> list[Outcome]:
        return [
            replace(game, aborted=True) if game_id(owner, game.deal, game.table) in void else game
            for game in games
        ]

    done = {
        each.entrant: each for each in amendments if each.entrant and each.rerun in finished_reruns
    }
    known = all_entrants(tournament.terms.entrants, amendments)
    entrants = all_entrants(tournament.terms.entrants, done.values())
    numbers = {known.index(entrant): number for number, entrant in enumerate(entrants)}
    reruns = {
        entrants.index(entrant): [
            replace(game, seats=tuple(who and numbers[who] for who in game.seats))
            for game in voided(change.rerun or "", finished_reruns[change.rerun or ""])
        ]
        for entrant, change in done.items()
    }
    hand_ins = {entrant.name: change.hand_in for entrant, change in done.items() if change.hand_in}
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
        message = f"a tournament may be changed at most {MAX_AMENDMENTS:,} times"
        raise ParlourError(ErrorCode.TOO_LARGE, message)


def find_entrant(entrants: Iterable[Entrant], typed: str) -> Entrant | None:
    """Find an entrant by its name or its account, in any case."""
    wanted = typed.strip().casefold()
    for entrant in entrants:
        if wanted in (entrant.name.casefold(), entrant.player.casefold()):
            return entrant
    return None


def no_versions(name: str) -> ParlourError:
    message = f"{printable(name)} is not a handed-in bot, so leave out --version"
    return ParlourError(ErrorCode.BAD_TOURNAMENT, message)


def rerun_scheduler(
    tournament: Tournament, first: Scheduler, amendments: Sequence[Amendment]
) -> Scheduler:
    """Return the scheduler for the games of the last amendment, which has an entrant play again."""
    amendment = amendments[-1]
    assert amendment.entrant
    assert amendment.rerun
    entrants = all_entrants(tournament.terms.entrants, amendments)
    deals = tournament.games // first.schedule.games_per_deal
    return first.rerun(amendment.rerun, entrants, entrants.index(amendment.entrant), deals)


def voiding(
    tournament: Tournament,
    amendments: Sequence[Amendment],
    games_per_deal: int,
    typed: str,
    reason: str,
) -> Amendment | None:
    """Return the amendment that voids the game `typed`, or None if it is void already."""
    require_amendable(tournament, amendments)
    found = re.fullmatch(r"(\w+)-([1-9]\d{0,6})-([1-9]\d{0,6})", typed.strip().lower())
    if (
        not found
        or found[1] not in (tournament.id, *(amendment.rerun for amendment in amendments))
        or int(found[2]) > tournament.games // games_per_deal
        or int(found[3]) > games_per_deal
    ):
        message = f"{tournament.terms.name} has no game '{printable(typed, 70)}'"
        raise ParlourError(ErrorCode.UNKNOWN_RECORD, message)
    if any(amendment.game_id == found[0] for amendment in amendments):
        return None
    return Amendment(time=datetime.now(UTC), reason=reason, game_id=found[0])
