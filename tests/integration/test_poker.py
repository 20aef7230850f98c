import asyncio
import random

import pytest

from parlour import ParlourError
from parlour.client import Client
from parlour.messages import Error
from parlour.messages.poker import (
    CalculateEquity,
    EquityCalculated,
    EquitySpot,
    EvaluateHands,
    EvaluatePacked,
    HandsEvaluated,
    PackedEvaluated,
    Showdown,
)
from parlour_poker import equity, eval7, eval_many
from parlour_poker.client import PokerClient
from tests.support.hall import Guest

FULL_HOUSE = "Ks 4h 4d Kc 4s"
HANDS = [random.Random(seed).sample(range(52), 7) for seed in range(1000)]
SHORT = EquitySpot(["AhKh", "QsQd"])


@pytest.fixture
async def url(hall):
    return (await hall.account())[1]


@pytest.fixture
async def client(url):
    async with Client(url) as client:
        yield client


@pytest.fixture
def poker(client):
    return PokerClient(client)


def long_request(name):
    return CalculateEquity(id=name, spots=[EquitySpot(["random"] * 9)], samples=1_000_000)


async def test_a_player_asks_about_one_hand(poker):
    assert await poker.evaluate(FULL_HOUSE) == 288
    best = await poker.best_five(f"2c {FULL_HOUSE} 9d 10d")
    assert (best.value, best.cards) == (288, ["4d", "4h", "4s", "Kc", "Ks"])
    assert (await poker.describe([47, 10, 9, 44, 11])).description == "Fours Full of Kings"


async def test_omaha_is_asked_about_as_holdem_is(poker):
    hands = [[50, 46, 41, 37], "random"]
    for board in ("", "Th9h2c2d"):
        result = await poker.equity(hands, board, samples=1000)
        assert result.equity == list(equity(hands, board, samples=1000).equity)
        assert result.exact == bool(board)
    hands, board = ["AhKcQdJd", "9s9c3d4c"], "2h5h8h9hKh"
    assert (await poker.showdown(hands, board)).winners == [0]
    assert (await poker.showdown(hands, board, omaha=True)).winners == [1]
    with pytest.raises(ParlourError, match="differ in size") as refusal:
        await poker.equity(["AhKhQdJd", "AsAc"])
    assert refusal.value.code == "bad-cards"


async def test_batches_keep_their_order(poker):
    values = [eval7(hand) for hand in HANDS]
    assert await poker.evaluate_many(HANDS) == values
    assert [hand.value for hand in await poker.best_five_many(HANDS)] == values
    assert [hand.value for hand in await poker.describe_many(HANDS)] == values
    assert await poker.evaluate_many([]) == []


async def test_packed_hands_may_be_more_than_a_body_holds(poker):
    cards = bytearray(b"".join(map(bytes, HANDS)) * 230)
    assert await poker.evaluate_packed(cards, 7) == eval_many(cards, 7)
    cards[7 * 123_456] = 52
    with pytest.raises(ParlourError, match=r"^row 123456: unknown card 52"):
        await poker.evaluate_packed(memoryview(cards).cast("B", (230_000, 7)))


async def test_asking_fast_is_no_flood(poker):
    for _ in range(12):
        assert set(await asyncio.gather(*map(poker.evaluate, [FULL_HOUSE] * 1000))) == {288}


async def test_a_showdown_names_all_who_share_the_pot(poker):
    won = await poker.showdown(["AhKh", "QsQd"], "Qh 7h 2c 2d 9h")
    assert won.winners == [1]
    assert [hand.group for hand in won.hands] == [4, 3]
    split = Showdown(["2c2d", "KhKs"], "5c 6d 7h 8s 9c")
    drawn = Showdown([FULL_HOUSE, "2c 3c 4c 5c 7d"])
    assert [it.winners for it in await poker.showdown_many([split, drawn])] == [[0, 1], [0]]


async def test_equity_is_what_the_library_gives(poker):
    assert round((await poker.equity(SHORT.hands)).equity[0], 6) == 0.462145
    spots = [EquitySpot(["QQ+", "AK:0.5"], "Kc7d2h", "As"), EquitySpot(["random"] * 4)]
    results = await poker.equity_many(spots, samples=100_000, seed=3)
    assert [result.exact for result in results] == [True, False]
    for spot, result in zip(spots, results, strict=True):
        own = equity(spot.hands, spot.board, spot.dead, samples=100_000, seed=3)
        assert (tuple(result.equity), tuple(result.error)) == (own.equity, own.error)


async def test_the_client_keeps_any_number_of_calls_within_the_limit(poker):
    calls = [poker.equity(SHORT.hands) for _ in range(80)]
    calls += [poker.evaluate_many(HANDS[:2]) for _ in range(80)]
    assert len(await asyncio.gather(*calls)) == 160


async def test_a_refusal_names_the_fault(client, poker):
    oversized = EvaluatePacked(cards=bytes(range(7)) * 100_001)
    for call, code, complaint in [
        (poker.evaluate_many([FULL_HOUSE, "As As"]), "bad-cards", "^row 1: the card As is rep"),
        (poker.showdown(["AhKh", "AhQd"], "2c3c4c"), "bad-cards", "the card Ah is repeated"),
        (poker.equity_many([SHORT, EquitySpot(["AA"] * 3)]), "bad-cards", "^row 1: no deal"),
        (poker.equity(["random"] * 2, exact=True), "too-much-work", "exact"),
        (poker.equity(["random"] * 9, samples=10**8), "too-much-work", "samples"),
        (poker.evaluate_many([FULL_HOUSE] * 1001), "malformed", "1000"),
        (poker.equity(["AA," * 400_000, "KK"]), "too-large", "at most"),
        (client.request(oversized, PackedEvaluated, to="poker"), "too-large", "100,000"),
    ]:
        with pytest.raises(ParlourError, match=complaint) as refusal:
            await call
        assert refusal.value.code == code


async def test_a_long_request_holds_up_no_short_one_and_is_done_once(url):
    async with Guest(url) as guest:
        for request in (
            *[long_request("long")] * 40,
            CalculateEquity(id="short", spots=[SHORT]),
            EvaluateHands(id="brief", hands=[FULL_HOUSE]),
        ):
            guest.client.send(request, to="poker")
        await guest.next(HandsEvaluated)
        await guest.next(EquityCalculated)
        await guest.next(EquityCalculated)
    assert [notice.id for notice in guest.heard] == ["brief", "short", "long"]


async def test_an_account_has_only_so_many_requests_open(url):
    async with Guest(url) as guest:
        for number in range(33):
            guest.client.send(CalculateEquity(id=str(number), spots=[SHORT]), to="poker")
        refusal = await guest.next(Error)
    assert (refusal.id, refusal.code) == ("32", "busy")
