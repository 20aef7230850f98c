"""A feed between a real referee and its tabs, on a network that loses and repeats."""

import json
from datetime import UTC, datetime

import msgspec
import pytest

from parlour._referee.journal import Attendee, Seating
from parlour.messages.catalogue import Notice
from parlour.messages.games import Play, Sync
from parlour.messages.tables import ChatLine, Said, Table, TableChanged, TimeControl
from parlour_web.gateway.live_game import RECENT_LINES
from parlour_web.gateway.protocol import Move
from parlour_web.gateway.table_feed import TableFeed
from tests.support.tables import NAMES, answer, begin

NOW = datetime(2030, 1, 1, tzinfo=UTC)
TABLE = Table(
    id="table",
    game="dominoes",
    options={},
    host="ann",
    state="playing",
    seats=[],
    strict=False,
    time=TimeControl(),
    chosen_deal=False,
    rated=False,
    private=False,
    auto_start=True,
    created=NOW,
    games=1,
    game_id="game",
)


class Page:
    def __init__(self):
        self.heard = []

    def send(self, message):
        self.send_encoded(msgspec.json.encode(message))

    def send_encoded(self, message):
        self.heard.append(json.loads(message))

    @property
    def frames(self):
        return [frame for message in self.heard for frame in message.get("frames", ())]

    @property
    def view(self):
        return {name: it for frame in self.frames for name, it in frame["changes"].items()}


class Scene:
    def __init__(self):
        seating = Seating([Attendee(name, live=True) for name in NAMES[:4]])
        self.referee = begin(seating=seating, strict=False)
        self.sent = []
        self.feed = TableFeed(TABLE, "ann", lambda message, _: self.sent.append(message))
        self.feed.admit(page := Page())
        self.page = page
        self.deliver()

    def deliver(self, times=1):
        for to, message in self.referee.take_messages() * times:
            if to == "ann":
                self.feed.hear(msgspec.json.decode(msgspec.json.encode(message), type=Notice))


@pytest.fixture
def scene():
    return Scene()


def test_a_repeated_message_is_shown_once(scene):
    for _ in range(6):
        answer(scene.referee)
    scene.deliver(times=2)
    assert len(scene.page.frames) == scene.referee.match.turn


def test_after_a_lost_message_the_rest_is_asked_for(scene):
    answer(scene.referee)
    scene.deliver(times=0)
    answer(scene.referee)
    scene.deliver()
    assert (len(scene.page.frames), scene.sent[-1]) == (1, Sync(game_id="game", since=1))
    scene.referee.sync("ann", 1, 0)
    scene.deliver()
    assert len(scene.page.frames) == 3


def test_a_move_that_was_lost_is_sent_again_unless_it_was_refused(scene):
    scene.feed.play(Move(turn=1, move="pass"))
    for is_refused in (False, True):
        if is_refused:
            scene.referee.play("ann", 1, "pass", 0)
        scene.referee.sync("ann", 1, 0)
        scene.deliver()
    assert [it.move for it in scene.sent if isinstance(it, Play)] == ["pass", "pass"]
    assert "may not pass" in scene.page.heard[-2]["message"]


def test_a_move_for_a_turn_that_is_over_is_not_sent(scene):
    scene.feed.play(Move(turn=0, move="pass"))
    assert not any(isinstance(it, Play) for it in scene.sent)


def test_a_late_tab_gets_the_same_view_in_one_frame(scene):
    while scene.referee.match.turn < RECENT_LINES + 10:
        answer(scene.referee)
    scene.deliver()
    scene.feed.admit(late := Page())
    assert (len(late.frames), late.view) == (1, scene.page.view)
    assert len(late.heard[-1]["earlier"]) == RECENT_LINES - 1


def test_an_older_picture_of_the_table_and_a_repeated_line_are_dropped(scene):
    before = len(scene.page.heard)
    for version in (2, 1):
        scene.feed.hear(TableChanged(table=msgspec.structs.replace(TABLE, version=version)))
        scene.feed.hear(Said(table="table", line=ChatLine(0, "bob", "hello", NOW)))
    assert [message["type"] for message in scene.page.heard[before:]] == ["seating", "chat"]
