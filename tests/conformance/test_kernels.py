"""The outside records, on each kernel and on the Python rules at once."""

from random import Random

from msgspec.structs import replace

from parlour import OVER, Moved
from parlour_carcassonne import TileDrawn
from parlour_poker.holdem import BoardDealt, HandEnded, phh
from parlour_poker.rules.cards import DECK
from parlour_tarot import Dealt
from parlour_tarot.rules.cards import sort_cards
from tests.conformance.test_carcassonne import games
from tests.conformance.test_holdem import hands
from tests.conformance.test_tarot import FILE, part, replay
from tests.support.data import each_record
from tests.support.games.kernels import Pair


@each_record("record", "carcassonne/games.jsonl", games)
def test_a_game_of_carcassonne(record):
    pair = Pair("carcassonne", record["players"])
    for move in record["moves"]:
        seat, follower = move["player"], move.get("follower")
        pair.follow(TileDrawn(seat, move["tile"]))
        if not move.get("discard"):
            pair.follow(Moved(seat, f"tile {move['x']} {move['y']} {move['rotation']}"))
            pair.follow(Moved(seat, f"follower {follower}" if follower else "pass"))
    assert (pair.kernel.actor, pair.kernel.scores()) == (OVER, record["final_scores"])


@each_record("deal", FILE, part("deals"))
def test_a_deal_of_tarot(deal):
    players, first, called = deal["players"], deal["first_leader"], deal["called_card"]
    leads_freely = deal.get("first_lead_breaks_called_suit_rule", False)
    pair = Pair("tarot", players, deals=1, with_call=bool(called), lead_called_suit=leads_freely)
    seats, state = [(first + seat) % players for seat in range(players)], pair.python.state
    dealt = deal["hands_dealt"] or deal["hands_at_first_lead"]
    held = tuple(sort_cards(dealt[seat]) for seat in seats)
    pair.follow(Dealt(players - 1, held, sort_cards(deal["dog"] or deal["discard"])))
    cards = iter([card for trick in deal["tricks"] for card in trick])
    handfuls = {handful["seat"]: handful["cards"] for handful in deal["handfuls"]}
    while state.actor != OVER:
        seat = seats[state.actor]
        is_taker, shown = seat == deal["taker"], handfuls.get(seat)
        move = {
            "bids": deal["contract"].replace("_", "-") if is_taker else "pass",
            "declarations": "slam" if is_taker and deal["slam_announced"] else "no-slam",
            "call": f"call {called}",
            "discard": " ".join(["discard", *(deal["discard"] or [])]),
            "handful": " ".join(["handful", *shown]) if shown else "no-handful",
        }.get(state.deal.step) or next(cards)
        pair.follow(Moved(state.actor, move))
    assert pair.kernel.scores() == list(replay(deal, leads_freely).reckoning.points)


@each_record("history", "poker/phh", hands)
def test_a_hand_of_holdem(history):
    """A history may have stakes that no table sets, so both sides are given its deal unchecked."""
    dealt, *events = phh.check(history).events
    pair = Pair("holdem", len(dealt.stacks), hands=1)
    known = {card for it in events if isinstance(it, BoardDealt) for card in it.cards}
    known = known.union(*filter(None, dealt.holes))
    spare = iter(Random(1).sample([card for card in DECK if card not in known], 52 - len(known)))
    holes = tuple(hole or (next(spare), next(spare)) for hole in dealt.holes)
    dealt = replace(dealt, holes=holes)
    table = pair.python.state
    pair.python.events += table._go_on(table.begin_hand(dealt), dealt)
    pair.encoding.follow(pair.kernel, dealt)
    for event in events:
        if isinstance(event, Moved | BoardDealt):
            pair.follow(event)
    assert isinstance(events[-1], HandEnded)
    assert (pair.kernel.actor, pair.kernel.scores()) == (OVER, list(events[-1].scores))
