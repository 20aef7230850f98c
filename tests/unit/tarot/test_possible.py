"""An outcome is refused only if no deal can have it."""

from collections import Counter
from random import Random

import pytest

from parlour import CHANCE, OVER, random_move
from parlour_tarot import DECK, TAROT, DealScored, Dealt, Outcome, score
from parlour_tarot.rules.bidding import CONTRACTS
from parlour_tarot.rules.cards import EXCUSE, NUMBER, OUDLERS, PETIT, POINTS, sort_cards
from tests.unit.tarot.notation import Table, refused

ATTACK_SLAM, DEFENCE_SLAM = {"slam_made": "attack"}, {"slam_made": "defence"}


@pytest.mark.parametrize(
    ("players", "outcome", "reason"),
    [
        (4, Outcome("prise", 30, 2, **ATTACK_SLAM), "at most the Excuse, so .* 87 points, not 30"),
        (4, Outcome("prise", 60, 3, **DEFENCE_SLAM), "without kings .* 0 or 1 oudlers, not 3"),
        (4, Outcome("garde", 91, 2, **ATTACK_SLAM), "87 points, not 91"),
        (4, Outcome("garde-sans", 83, 1, **ATTACK_SLAM), "2 or 3 oudlers, not 1"),
        (4, Outcome("garde-contre", 91, 3, **ATTACK_SLAM), "the dog, .* 66 to 88 points"),
        (4, Outcome("garde", 0, 0, **DEFENCE_SLAM), "from 3 to 19 points"),
        (4, Outcome("garde", 20, 0, **DEFENCE_SLAM), "from 3 to 19 points"),
        (5, Outcome("garde", 5, 0, **DEFENCE_SLAM), "1.5 to 10.5 points, such as 4.5 or 5.5"),
        (3, Outcome("garde-contre", 3, 0, **DEFENCE_SLAM), "has 0 points"),
        (4, Outcome("garde", 91, 3), "needs the attack to win every trick"),
        (4, Outcome("garde-contre", 0, 0), "needs the defence to win every trick"),
        (4, Outcome("garde", 90, 3), "each side has won a trick, .* 17 to 89 points"),
        (3, Outcome("garde", 77, 0), "such as 76.5 or 77.5"),
        (4, Outcome("garde", 40.5, 2), "points are whole"),
        (4, Outcome("prise", 40, 0, petit_au_bout="attack"), "won the Petit, .* 1 to 3 oudlers"),
        (4, Outcome("prise", 40, 3, petit_au_bout="defence"), "won the Petit, .* 0 to 2 oudlers"),
        (4, Outcome("garde-sans", 20, 3, (), "defence", None, "defence"), "won the Petit"),
        (4, Outcome("garde", 91, 3, (), "defence", None, "attack"), "the last trick"),
        (3, Outcome("garde", 40, 1, ("simple", "simple")), "too few trumps"),
        (5, Outcome("garde", 40, 1, ("simple",) * 3), "too few trumps"),
        (5, Outcome("garde-sans", 13.5, 3, ("simple", "triple"), **DEFENCE_SLAM), "in the dog"),
        (None, Outcome("prise", 30, 2, **ATTACK_SLAM), "no table .* 87 points, not 30"),
        (None, Outcome("prise", 40, 2, ("triple", "double")), "no table .* too few trumps"),
    ],
)
def test_an_impossible_outcome_is_refused_with_the_reason(players, outcome, reason):
    with refused("bad-outcome") as refusal:
        score(outcome, players)
    refusal.match(reason)


def test_without_a_number_of_players_any_table_will_do():
    assert score(Outcome("prise", 40.5, 2, ("simple", "triple"))).unit == -86
    with refused("bad-players"):
        score(Outcome("prise", 40, 2), 6)


@pytest.mark.parametrize(
    ("hands", "dog", "contract", "last", "count"),
    [
        (("3T-20T", "EXC"), "1T 21T KH KC KD KS", "garde-contre", "", (60, 0)),
        (("1T 6T-21T EXC", ""), "1S-6S", "garde-contre", "EXC", (88, 3)),
        (("1H-9H 1C-9C", "3T-20T"), "1T 21T EXC KH KC KD", "garde-sans", "", (27, 3)),
    ],
)
def test_a_slam_with_an_extreme_dog_is_accepted(hands, dog, contract, last, count):
    taker, rival = hands
    table = Table(taker, rival, "", "", dog=dog).take(contract, slam=int(rival.endswith("T")))
    outcome = table.finish(last).outcome
    assert (outcome.points, outcome.oudlers) == count
    assert outcome.slam_made
    assert score(outcome, 4).unit


def lopsided_deal(state, rng):
    """Packs that are hardly shuffled, with dogs of the best cards or the worst, make the
    extremes."""
    size, noise = state.variant.hand_size, rng.choice([1, 3, 8, 40])
    liking = rng.choice([-1, 0, 1])
    worth = {card: POINTS[card] + rng.choice([-2, 1]) * (card in OUDLERS) for card in DECK}
    dog = sorted(DECK, key=lambda it: rng.gauss(liking * worth[it], 0.3))[: state.variant.dog_size]
    places = NUMBER | {card: rng.choice([0, 77]) for card in (PETIT, EXCUSE)}
    deck = sorted(
        (it for it in DECK if it not in dog), key=lambda it: rng.gauss(-places[it], noise)
    )
    hands = [sort_cards(deck[at : at + size]) for at in range(0, len(deck), size)]
    rng.shuffle(hands)
    return Dealt(state.next_dealer, tuple(hands), sort_cards(dog))


def played_outcome(players, rng):
    state = TAROT.new(players, deals=1, with_call=rng.random() < 0.7)
    taker, contract = rng.randrange(players), rng.choice(CONTRACTS)
    kept = rng.choice([(), (PETIT,), (EXCUSE,), (PETIT, EXCUSE)])
    care = rng.choice([0, 0.9, 1])
    while state.actor != OVER:
        if state.actor == CHANCE:
            events = state.resolve(lopsided_deal(state, rng))
            continue
        legal = state.legal()
        if "pass" in legal:
            move = contract if state.actor == taker else "pass"
        elif "no-slam" in legal:
            move = legal[-1] if rng.random() < 0.1 else "no-slam"
        elif legal[0] in NUMBER:
            early = [card for card in legal if card not in kept] or legal
            move = early[-1] if rng.random() < care else rng.choice(early)
        else:
            move = random_move(legal, rng)
        events = state.play(move)
    assert isinstance(events[-1], DealScored)
    return events[-1].reckoning


@pytest.mark.parametrize("deals", [900, pytest.param(30_000, marks=pytest.mark.long)])
def test_no_deal_that_was_played_is_refused(deals):
    seen = Counter()
    for seed in range(deals):
        players = 3 + seed % 3
        reckoning = played_outcome(players, Random(seed))
        outcome = reckoning.outcome
        assert score(outcome, players) == score(outcome) == reckoning.bill, seed
        seen[outcome.slam_made, outcome.contract] += 1
        seen[outcome.slam_made, outcome.oudlers] += 1
        seen[outcome.slam_made, outcome.petit_au_bout] += 1
        seen["handfuls", len(outcome.handfuls)] += 1
        seen["Excuse in the dog"] += EXCUSE in reckoning.aside
    for side in ("attack", "defence"):
        assert all(seen[side, it] for it in (*CONTRACTS, 1, 2, 3, side)), seen
        assert seen[None, side]
    assert seen["handfuls", 2]
    assert seen["Excuse in the dog"]
