"""The evaluator beside the peers that pip installs, on the same random hands."""

import asyncio
import tempfile
from functools import partial
from pathlib import Path

import eval7 as eval7_peer
import numpy as np
import phevaluator
import pkrbot
import uvloop

from parlour.client import Client
from parlour_poker import card_name, equity, eval7, eval_many, eval_omaha, eval_omaha_many
from parlour_poker.client import PokerClient
from tests.benchmarks.measuring import rates, report
from tests.support.hall import Hall

RANGES = ["77+,ATs+,KTs+,QJs,AJo+,KQo", "22+,A2s+,K9s+,Q9s+,J9s+,T8s+,97s+,87s,76s,65s,ATo+,KJo+"]


def main(seconds=1.0):
    decks = np.tile(np.arange(52, dtype=np.uint8), (1_000_000, 1))
    decks = np.random.default_rng(1).permuted(decks, axis=1)
    hands = decks[:, :7].copy()
    single_calls(hands[:10_000].tolist(), seconds)
    omaha(decks[:, :4].copy(), decks[:, 4:9].copy(), seconds)
    without_a_peer(hands, seconds)
    with tempfile.TemporaryDirectory() as folder, Hall(Path(folder)) as hall:
        through_the_broker(hall, hands, seconds)


def call_on_each(evaluate, hands):
    for hand in hands:
        evaluate(hand)
    return len(hands)


def single_calls(hands, seconds):
    """Each library gets lists of its own kind of card, made beforehand."""
    contestants = {"ours": partial(call_on_each, eval7, hands)}
    for peer in (eval7_peer, pkrbot):
        deck = [peer.Card(card_name(card)) for card in range(52)]
        theirs = [[deck[card] for card in hand] for hand in hands]
        contestants[peer.__name__] = partial(call_on_each, peer.evaluate, theirs)
    rate = rates(contestants, seconds)
    for peer, target in (("eval7", 5), ("pkrbot", 1.5)):
        report("One eval7 call", rate["ours"], peer, rate[peer], target, "hands/s")


def omaha(holes, boards, seconds):
    ours = list(zip(holes[:10_000].tolist(), boards[:10_000].tolist(), strict=True))
    theirs = [board + hole for hole, board in ours]

    def call_with_each(evaluate, arguments):
        for each in arguments:
            evaluate(*each)
        return len(arguments)

    rate = rates(
        {
            "one": partial(call_with_each, eval_omaha, ours),
            "many": lambda: len(eval_omaha_many(holes, boards)),
            "peer": partial(call_with_each, phevaluator.evaluate_omaha_cards, theirs),
        },
        seconds,
    )
    report("One eval_omaha call", rate["one"], "phevaluator", rate["peer"], 5, "hands/s")
    report("eval_omaha_many", rate["many"], "phevaluator", rate["peer"], 30, "hands/s")


def without_a_peer(hands, seconds):
    def spot(*arguments):
        return equity(*arguments, exact=True, threads=1).exact

    rate = rates(
        {
            "many": lambda: len(eval_many(hands)),
            "two hands before the flop": partial(spot, ["AhKh", "QsQd"]),
            "two ranges on a flop": partial(spot, RANGES, "Kc7d2h"),
            "two hands of Omaha before the flop": partial(spot, ["AhKhQdJd", "AsAc2d3d"]),
        },
        seconds,
    )
    print(f"eval_many: {rate.pop('many'):,.0f} hands/s")
    for name, each_second in rate.items():
        print(f"Exact equity, {name}: {1000 / each_second:.2f} ms", flush=True)


def through_the_broker(hall, hands, seconds):
    some = hands[:10_000].tolist()

    def in_process(evaluate=phevaluator.evaluate_7cards):
        for hand in some:
            evaluate(*hand)
        return len(some)

    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        client = Client(runner.run(hall.account())[1])
        poker = PokerClient(runner.run(client.__aenter__()))
        values = runner.run(poker.evaluate_packed(hands))
        assert values[: len(some)].tolist() == [phevaluator.evaluate_7cards(*it) for it in some]
        rate = rates(
            {"ours": lambda: len(runner.run(poker.evaluate_packed(hands))), "peer": in_process},
            seconds,
        )
        runner.run(client.__aexit__())
    report("Batches through the broker", rate["ours"], "phevaluator", rate["peer"], 4, "hands/s")
