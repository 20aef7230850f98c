"""What is hidden is worked out here from the operator's record, not with a game's `conceal`."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="module")

TABLES = {
    "dominoes": (2, {"deals": 1}),
    "tarot": (3, {"deals": 1, "taker": 0}),
    "holdem": (2, {"hands": 1}),
}
DEDUCED = ("lacks",)
"""Cards that a seat has shown it does not hold."""


def words(value):
    return set(re.findall(r"\w+", json.dumps(value)))


def hidden_after(events, seat):
    dealt, *later = events
    hands = dealt.get("hands") or dealt["holes"]
    hidden = words([hand for at, hand in enumerate(hands) if at != seat] + [dealt.get("dog", [])])
    for event in later:
        if event["type"] != "moved" or not event["move"].startswith("discard"):
            hidden -= words(event)
    return hidden


def leaks(heard, events, seat):
    """The hidden cards in all that a page was sent, each message judged when it came."""
    found, seen = set(), 0
    for message in heard:
        for frame in message.get("frames", ()):
            seen = frame["number"] + 1
            shown = {key: it for key, it in frame["changes"].items() if key not in DEDUCED}
            found |= words(frame | {"changes": shown}) & hidden_after(events[:seen], seat)
        # Any king may be called, wherever it is.
        rest = re.sub(r"call K\w", "", json.dumps(message | {"frames": None}))
        found |= words(rest) & hidden_after(events[: max(1, seen)], seat)
    assert seen == len(events)
    return found


@pytest.mark.parametrize(
    "game", ["dominoes", "holdem", pytest.param("tarot", marks=pytest.mark.long)]
)
async def test_no_frame_to_a_spectator_or_another_seat_holds_a_hidden_card(people, hall, game):
    bots, options = TABLES[game]
    ann, bob, visitor = await people.player(), await people.player(), await people.visitor()
    table = await people.table(game, ann, bob, *["heuristic"] * bots, **options)
    await visitor.page.goto(f"/tables/{table}")
    await expect(visitor.page.locator(".card-table")).to_be_visible()

    await asyncio.gather(ann.play_on(), bob.play_on(), visitor.final_scores())
    events = (await hall.record(table)).events
    assert leaks(ann.heard, events, 0) == set()
    assert leaks(bob.heard, events, 1) == set()
    assert leaks(visitor.heard, events, None) == set()
    assert leaks(ann.heard, events, 1), "the search must find a hand where there is one"
