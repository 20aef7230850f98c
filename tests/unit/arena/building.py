"""Terms and outcomes for tests, with no game played."""

from datetime import UTC, datetime

from parlour.messages.arena import Entrant, Terms, Tournament
from parlour_arena.schedule.outcome import Outcome
from parlour_arena.standings.ranking import standings


def terms(entrants=4, game="dominoes", players=4, **others):
    field = [Entrant(f"e{number}", f"e{number}") for number in range(entrants)]
    return Terms(name="test", game=game, players=players, entrants=field, **others)


def outcome(deal, table, seats, scores, **others):
    moves = [1] * len(seats)
    return Outcome(deal, table, tuple(seats), list(scores), moves, moves, **others)


def standings_of(terms, outcomes):
    opened = datetime(2030, 1, 1, tzinfo=UTC)
    return standings(
        Tournament(id="t", terms=terms, opened=opened, state="done", games=0), outcomes
    )


def rows(terms, outcomes):
    return {row.name: row for row in standings_of(terms, outcomes).rows}
