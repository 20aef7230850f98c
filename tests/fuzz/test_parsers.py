"""Whatever a parser is given, it reads it or refuses it with its own error."""

import json
from collections import Counter
from random import Random

import pytest

from parlour import ParlourError, Record, verify
from parlour._engine.engine import Engine
from parlour._protocol import wire
from parlour.testing import cases_of
from parlour_poker import parse_cards, parse_range
from parlour_poker.holdem import phh
from parlour_tarot.rules.cards import read_card
from tests.fuzz.mutating import mutate_json, mutate_text
from tests.support.games.playing import every_game
from tests.support.tables import answer, begin, finish

pytestmark = pytest.mark.parametrize("tries", [300, pytest.param(10_000, marks=pytest.mark.long)])


def fuzz(parse, mutate, good, tries, refusal=ParlourError):
    parse(good)
    rng, outcomes = Random(tries), Counter()
    for _ in range(tries):
        try:
            parse(mutate(good, rng))
            outcomes["read"] += 1
        except refusal:
            outcomes["refused"] += 1
    assert outcomes["refused"] > tries / 10


def test_messages(tries):
    def parse(text):
        for item in wire.unpack_body(text.encode()):
            wire.readable_fields(item)
            wire.decode_json(item, Engine.decoder)

    good = '{"version":1,"messages":[{"type":"play","game_id":"a-1","turn":3,"move":"KH"}]}'
    fuzz(parse, mutate_text, good, tries)


def test_cards(tries):
    fuzz(parse_cards, mutate_text, "Ks 4h, 10d K♦ac", tries, ValueError)
    fuzz(read_card, mutate_text, "21T", tries)


def test_ranges(tries):
    fuzz(parse_range, mutate_text, "QQ+, ATs+, A5s-A2s:0.5, AhKh, 76o", tries, ValueError)


@every_game
def test_records(game, tries):
    good = json.loads(finish(begin(game.name, *cases_of(game).tables[0])).to_json())
    tries //= 1 + len(good["events"]) // 300
    fuzz(lambda it: verify(Record.from_json(json.dumps(it))), mutate_json, good, tries)


def test_hand_histories(tries, tmp_path):
    def parse(text):
        (tmp_path / "hands.phhs").write_text(text, encoding="utf-8")
        for history in phh.read_histories(tmp_path / "hands.phhs"):
            phh.check(history)

    referee = begin("holdem", 3, {"hands": 2})
    answer(referee, "raise 10")
    while referee.record is None:
        answer(referee, "call" if "call" in referee.match.state.legal() else "check")
    record = referee.record
    fuzz(parse, mutate_text, phh.dumps(phh.export(record)), tries)
