"""The games of a marking, in the forms in which a tournament's games are listed. No I/O."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from parlour import GameResult, find_game
from parlour.messages.arena import Entrant, GameRow, TournamentGame
from parlour.messages.results import GameSummary
from parlour.results import rank_seats
from parlour_arena.schedule.outcome import Outcome, causes_of
from parlour_arena.standings.game_rows import game_rows
from parlour_course.marks.plan import Marking
from parlour_course.marks.playing import BlockResult


def outcomes_of(
    marking: Marking, number: int, results: Mapping[str, BlockResult]
) -> Iterator[Outcome]:
    """Yield the games that a run has played. The entrant's number in their seats is 0."""
    for block in marking.blocks(number):
        found, seats = results.get(block.key), range(block.conditions.players)
        for deal, game in enumerate(found.games if found else (), block.first):
            own = block.conditions.seat(deal)
            yield Outcome(
                deal,
                number,
                tuple(0 if seat == own else None for seat in seats),
                game.scores,
                [game.moves if seat == own else 0 for seat in seats],
                [game.thinking_ms if seat == own else 0 for seat in seats],
                {own: game.forfeit} if game.forfeit else {},
                game.is_aborted,
            )


def rows_of(marking: Marking, number: int, results: Mapping[str, BlockResult]) -> Iterator[GameRow]:
    terms = replace(marking.terms, entrants=[marking.runs[number].entrant])
    return game_rows(marking.id, terms, outcomes_of(marking, number, results))


def listed_game(
    marking: Marking, game: Outcome, results: Mapping[str, BlockResult], shown: Entrant
) -> TournamentGame:
    """`shown` is the game's entrant, under the names that the reader may see."""
    block = next(each for each in marking.blocks(game.table) if game.deal < each.first + each.count)
    lowest_wins, causes = find_game(block.conditions.game).lowest_wins, causes_of(game.forfeits)
    seats = rank_seats(game.scores, causes, lowest_wins=lowest_wins, is_aborted=game.aborted)
    aborted = "a fault of the referee's" if game.aborted else None
    summary = GameSummary(
        id=marking.game_id(game.table, game.deal),
        game=block.conditions.game,
        table=None,
        started=results[block.key].started,
        players=[block.conditions.opponent if who is None else shown.player for who in game.seats],
        scores=game.scores,
        ejected=list(game.forfeits),
        substituted=[0] * len(game.seats),
        chosen_deal=False,
        aborted=aborted,
        result=GameResult(seats, aborted, False),
        course_id=marking.course_id,
        assignment_id=marking.assignment_id,
    )
    return TournamentGame(summary, [None if who is None else shown.name for who in game.seats])
