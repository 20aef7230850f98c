import json

import pytest

from parlour import ParlourError, Record, read_records, verify
from tests.support.tables import begin, finish

LINE = finish(begin("guillotine")).to_json()


def tampered(change):
    record = json.loads(LINE)
    change(record)
    return json.dumps(record)


def swap_two_cards(record):
    hands = record["events"][0]["hands"]
    hands[0][0], hands[1][0] = hands[1][0], hands[0][0]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda it: it["scores"].reverse(), "the scores should be"),
        (lambda it: it["events"].pop(), "should be .*deal_scored"),
        (lambda it: it.update(events=it["events"][:2]), "stop before the game is over"),
        (lambda it: it["events"].append(it["events"][1]), "already over"),
        (lambda it: it["events"][2].update(seat=3), "event 2.*seat 0 is to move"),
        (lambda it: it["events"][6].update(points=99), "event 6 should be"),
        (lambda it: it["events"][0]["hands"][0].pop(), "bad-deal"),
        (lambda it: it["events"][1].update(type="cheated"), "unreadable"),
        (lambda it: it["thinking_ms"].pop(), "thinking time"),
        (lambda it: it["players"].pop(), "for 4 players"),
        (lambda it: it.update(ejections=[{"seat": 0, "contract": "", "message": ""}]), "ejections"),
        (lambda it: it.update(game="chess"), "no game 'chess'"),
        (lambda it: it.update(format=2), "format 2"),
        (swap_two_cards, "card-not-held"),
    ],
)
def test_a_tampered_record_is_refused_with_the_fault(change, fault):
    with pytest.raises(ParlourError, match=fault):
        verify(Record.from_json(tampered(change)))


def test_a_file_may_have_a_byte_order_mark_blank_lines_and_any_line_ends(tmp_path):
    path = tmp_path / "games.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + LINE + b"\r\n\r\n  \r" + LINE)
    assert [record.to_json() for record in read_records(path)] == [LINE, LINE]


@pytest.mark.parametrize("junk", [b"hello", b"[]", b"\xff\xfe", b'{"events":' + b"[" * 100_000])
def test_a_line_that_is_no_record_is_named(tmp_path, junk):
    path = tmp_path / "games.jsonl"
    path.write_bytes(LINE + b"\n" + junk)
    with pytest.raises(ParlourError, match="line 2: not a record"):
        list(read_records(path))


def test_equal_scores_share_a_place_and_the_lowest_wins():
    record = Record.from_json(tampered(lambda it: it.update(scores=[50, 150, 50, 150])))
    assert record.places() == [1, 3, 1, 3]
