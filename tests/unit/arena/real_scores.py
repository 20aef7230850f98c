"""Games really played, from which the simulations draw their deals."""

from functools import cache
from random import Random

from parlour import Amount, find_game
from parlour._agent.python import PythonAgent
from parlour._embedded.table import referee_game
from parlour._house.bots import house_bots
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.seating import Schedule
from tests.support.tables import game_spec
from tests.unit.arena.building import terms


def all_in(turn):
    offer = turn.legal[-1]
    return offer.move(offer.most) if isinstance(offer, Amount) else turn.moves[-1]


def big_pairs_only(turn):
    ranks = {card[0] for card in turn.view.hand}
    is_good = ranks == {"A", "K"} or (len(ranks) == 1 and ranks <= set("TJQKA"))
    return next(it for it in ("check", "call" if is_good else "fold") if it in turn.moves)


# name: the game, its players and options, the two bots, and how many deals are played
PAIRS = {
    "dominoes": ("dominoes", 4, {"deals": 1}, ("heuristic", "random"), 300),
    "guillotine": ("guillotine", 4, {}, ("heuristic", "random"), 60),
    "tarot": ("tarot", 4, {"deals": 1}, ("heuristic", "random"), 500),
    "carcassonne": ("carcassonne", 2, {}, ("random", "random"), 100),
    "holdem": ("holdem", 6, {"hands": 5}, ("heuristic", "random"), 200),
    "all-in": ("holdem", 2, {"hands": 1}, (all_in, big_pairs_only), 3000),
}


def terms_of(name, **others):
    game, players, options, *_ = PAIRS[name]
    return terms(2, game, players, options=options, **others)


@cache
def played(name):
    """For each deal, its two games with the seats swapped."""
    game, players, options, pair, deals = PAIRS[name]
    house, rng = house_bots(find_game(game)), Random(1)
    bots = {None: house["heuristic"]} | {n: house.get(bot, bot) for n, bot in enumerate(pair)}

    def agent(bot):
        def play(turn):
            turn.rng = rng  # or two random bots would play alike
            return bot(turn)

        return PythonAgent(lambda _: play)

    def outcome(deal, table, seats):
        spec = game_spec(game, players, options, secret=str(deal))
        return Outcome.of(
            Fixture(deal, table, seats), referee_game(spec, [agent(bots[it]) for it in seats])
        )

    schedule = Schedule("secret", 2, players, "swap")
    return [
        [outcome(deal, *it) for it in enumerate(schedule.tables(deal))] for deal in range(deals)
    ]
