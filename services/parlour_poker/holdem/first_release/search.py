"""The `search-1` house bot: read the others' cards from their bets, and try each size of bet."""

from functools import partial
from itertools import islice
from random import Random
from typing import Final

from parlour import Amount, State, Turn, best_move
from parlour_poker.holdem.cards import BOARD, shuffled
from parlour_poker.holdem.first_release.bots import by_equity, sized
from parlour_poker.holdem.first_release.opponent_model import OpponentModel
from parlour_poker.holdem.hand import Hand
from parlour_poker.holdem.state import Table
from parlour_poker.holdem.view import HoldemView, hand_in_play

PLAYOUTS: Final = 360
"""Shared among the moves that are tried."""
BETS: Final = (0.5, 1.25, 3)
"""As parts of the pot."""
RUNOUTS: Final = 2


def search(turn: Turn[HoldemView], *, budget: int = PLAYOUTS) -> str:
    view, offer, moves = turn.view, turn.legal[-1], turn.moves
    reading = OpponentModel(view, turn.rng)
    if isinstance(offer, Amount):
        raises = (sized(offer, part, hand_in_play(view).betting) for part in BETS)
        moves += dict.fromkeys(raises)
    return best_move(
        reading, moves, partial(_worth, reading), turn.rng, max(1, budget // len(moves))
    )


def _worth(reading: OpponentModel, table: State, rng: Random) -> float:
    """The seat's score if all end this round as `heuristic-1` would, and then only check."""
    assert isinstance(table, Table)
    seat = reading.actor
    while (hand := table.hand) and seat in hand.betting.live and table.actor >= 0:
        hole, equities = (
            hand.holes[table.actor],
            reading.strengths.against(len(hand.betting.live) - 1),
        )
        assert hole is not None
        table.play(by_equity(equities[hole], hand.betting))
    if hand is None:
        return table.totals[seat]
    kept = table.totals[seat] - hand.dealt.stacks[seat] + hand.betting.stacks[seat]
    return kept + _share(hand, seat, rng) if seat in hand.betting.live else kept


def _share(hand: Hand, seat: int, rng: Random) -> float:
    hand.betting.collect()
    pots = [pot for pot in hand.pots() if seat in pot.seats]
    known, board, won = hand.known_cards(), hand.board, 0.0
    deck = (card for card in shuffled(rng) if card not in known)
    for _ in range(RUNOUTS):
        hand.board = (*board, *islice(deck, BOARD - len(board)))
        values = {each: hand.value(each) for each in hand.betting.live}
        for pot in pots:
            contest = [values[each] for each in pot.seats]
            won += pot.amount * (values[seat] == min(contest)) / contest.count(values[seat])
    return won / RUNOUTS
