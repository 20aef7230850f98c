import base64
import gzip
import json
import re

import msgspec
import pytest

from parlour import ParlourError, find_game
from parlour_web.pages import replay
from parlour_web.pages.replay import write_replay
from tests.support.tables import answer, begin, finish


@pytest.fixture
def record():
    """One deal of Dominoes, in which seat 1 is ejected for a pass with a card that fits."""
    referee = begin(options={"deals": 1})
    while referee.match.state.actor != 1 or "pass" in referee.match.state.legal():
        answer(referee)
    answer(referee, "pass")
    return finish(referee)


def written(record, folder, *viewpoint):
    write_replay(record, folder / "game.html", *viewpoint)
    page = (folder / "game.html").read_text()
    [data] = re.findall(r'id="data"[^>]*>([^<]*)<', page)
    return page, json.loads(gzip.decompress(base64.b64decode(data)))


def test_the_frames_add_up_to_the_view_of_each_seat(record, tmp_path):
    game = find_game(record.game)
    _, data = written(record, tmp_path)
    assert len(data["tracks"]) == 6
    for track in data["tracks"]:
        seat, concealed = track["viewpoint"].values()
        view, shown = game.observe(4, game.read_options(record.options), seat), {}
        for event, frame in zip(record.events, track["frames"], strict=True):
            view.see(game.conceal(event, seat) if concealed else event)
            shown |= frame["changes"]
            assert shown == json.loads(msgspec.json.encode(view))


def test_a_seat_s_replay_holds_no_other_hand_and_no_other_report(record, tmp_path):
    _, data = written(record, tmp_path, 2, True)
    [track] = data["tracks"]
    hidden = [hand is None for hand in track["frames"][0]["event"]["hands"]]
    assert hidden == [True, True, False, True]
    [ejection] = data["ejections"]
    assert (ejection["contract"], ejection["message"]) == ("must-play", None)


def test_the_offender_s_replay_says_why(record, tmp_path):
    _, data = written(record, tmp_path, 1, True)
    assert "You can play" in data["ejections"][0]["message"]


def test_the_file_refers_to_nothing_outside_it(record, tmp_path):
    page, _ = written(record, tmp_path)
    assert {address[:5] for address in re.findall(r'(?:src|href)="([^"]*)"', page)} == {"data:"}
    assert "connect-src 'none'" in page


def test_markup_in_a_record_stays_out_of_the_page(record, tmp_path):
    marked = msgspec.structs.replace(record, id="</title><b>", players=["</script><b>"] * 4)
    assert "<b>" not in written(marked, tmp_path)[0]


def test_a_game_too_long_for_a_page_is_refused(record, tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MAX_FRAMES", 10)
    with pytest.raises(ParlourError, match="at most 10 frames"):
        write_replay(record, tmp_path / "game.html")


def test_a_file_that_cannot_be_written_is_named(record, tmp_path):
    with pytest.raises(ParlourError, match=r"cannot write .*missing.*No such file"):
        write_replay(record, tmp_path / "missing/game.html")
