"""Random six-seat hands, from the shuffle to the last pot, beside pokerkit."""

from random import Random

from pokerkit import Automation, NoLimitTexasHoldem

from parlour import play_out
from parlour_poker.holdem import HOLDEM
from tests.benchmarks.measuring import rates, report

SEATS, STACK, HANDS = 6, 200, 20
TARGET = 10
GAME = NoLimitTexasHoldem(tuple(Automation), True, 0, (1, 2), 2)


def ours(rng):
    play_out(HOLDEM.new(SEATS, hands=HANDS, stack=STACK), rng)
    return HANDS


def pokerkit(rng):
    """Chooses as `play_out` does: a kind of move at random, and then an amount."""
    state = GAME(STACK, SEATS)
    while state.status:
        moves = [state.check_or_call]
        if state.checking_or_calling_amount:
            moves.append(state.fold)
        if (least := state.min_completion_betting_or_raising_to_amount) is not None:
            moves.append(None)
        if move := rng.choice(moves):
            move()
        else:
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(rng.randint(least, most))
    return 1


def main():
    rng = Random(0)
    best = rates({"ours": lambda: ours(rng), "pokerkit": lambda: pokerkit(rng)})
    report("Random six-seat hands", best["ours"], "pokerkit", best["pokerkit"], TARGET, "hands/s")
