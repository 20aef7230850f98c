"""Published Tarot scores and deals: the federation's, a magazine's, and other engines' tests."""

import json

import msgspec
import pytest

from parlour import IllegalMove
from parlour_tarot import (
    BidEvent,
    CallEvent,
    CardEvent,
    DealAllEvent,
    DeclarationEvent,
    DiscardEvent,
    HandfulEvent,
    Outcome,
    SetupEvent,
    TarotGame,
    score,
)
from tests.support.data import each_record

FILE = "tarot/tarot-scoring.json"


def part(name):
    return lambda path: [(it["id"], it) for it in json.loads(path.read_bytes()).get(name, [])]


def sheets(path):
    examples = dict(part("scoring_examples")(path))
    for sheet in json.loads(path.read_bytes()).get("score_sheets", []):
        yield sheet["source"], sheet | {"examples": [examples[it] for it in sheet["examples"]]}


def bill_of(example):
    return score(
        Outcome(
            example["contract"].replace("_", "-"),
            example["attack_points"],
            example["attack_oudlers"],
            tuple(handful["size"] for handful in example["handfuls"]),
            example["petit_au_bout"],
            "attack" if example["slam_announced"] else None,
            example["slam_by"],
        ),
        example["players"],
    )


def replay(deal, lead_called_suit):
    players, taker, first = deal["players"], deal["taker"], deal["first_leader"]
    # The library's first player leads, unless the taker announces a slam.
    seats = [(first + offset) % players for offset in range(players)]
    hands = deal["hands_dealt"] or deal["hands_at_first_lead"]
    game = TarotGame(
        [
            SetupEvent(players, deal["called_card"] is not None, lead_called_suit),
            DealAllEvent.of([*(hands[seat] for seat in seats), deal["dog"] or deal["discard"]]),
            *(
                BidEvent(deal["contract"].replace("_", "-") if it == taker else "pass")
                for it in seats
            ),
            *(DeclarationEvent(deal["slam_announced"] and seat == taker) for seat in seats),
        ]
    )
    if deal["called_card"]:
        game.add(CallEvent(deal["called_card"]))
    if game.reveal_dog():
        game.add(DiscardEvent(deal["discard"]))
    handfuls = {handful["seat"]: handful["cards"] for handful in deal["handfuls"]}
    for trick in deal["tricks"]:
        for card in trick:
            if shown := handfuls.pop(seats[game.next_player], None):
                game.add(HandfulEvent(shown))
            game.add(CardEvent(card))
    return game


@each_record("example", FILE, part("scoring_examples"))
def test_a_scoring_example_is_reproduced(example):
    bill, has_partner = bill_of(example), example["has_partner"]
    scores = bill.shares(example["players"], 0, 1 if has_partner else None)
    assert example["expected"] == {
        "unit": bill.unit,
        "taker": scores[0],
        "partner": scores[1] if has_partner else None,
        "each_defender": scores[-1],
    }


@each_record("sheet", FILE, sheets)
def test_a_score_sheet_adds_up(sheet):
    rows = [
        bill_of(example).shares(example["players"], taker)
        for example, taker in zip(sheet["examples"], sheet["taker_seats"], strict=True)
    ]
    assert list(map(sum, zip(*rows, strict=True))) == sheet["final_totals"]


@each_record("deal", FILE, part("deals"))
def test_a_deal_replays_to_its_published_values(deal):
    breaks_rule = deal.get("first_lead_breaks_called_suit_rule", False)
    if breaks_rule:
        with pytest.raises(IllegalMove, match="called suit"):
            replay(deal, lead_called_suit=False)
    game = replay(deal, lead_called_suit=breaks_rule)
    reckoning = game.reckoning
    assert all(game.copy_as(seat).reckoning == reckoning for seat in range(deal["players"]))
    unseen = tuple(handful["size"] for handful in deal["handfuls"] if not handful["cards"])
    outcome = msgspec.structs.replace(
        reckoning.outcome, handfuls=reckoning.outcome.handfuls + unseen
    )
    bill = score(outcome, deal["players"])
    shares = bill.shares(deal["players"], reckoning.taker, reckoning.partner)
    values = {
        "unit": bill.unit,
        "attack_wins": bill.made,
        "attack_points": outcome.points,
        "attack_oudlers": outcome.oudlers,
        "petit_au_bout": outcome.petit_au_bout,
        "slam_by": outcome.slam_made,
        "scores": [shares[seat - deal["first_leader"]] for seat in range(deal["players"])],
    }
    assert {key: values[key] for key in deal["published"]} == deal["published"]
    recomputed = {key: it for key, it in deal.get("recomputed", {}).items() if key in values}
    assert {key: values[key] for key in recomputed} == recomputed
