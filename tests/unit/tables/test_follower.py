import pytest

from parlour import ParlourError
from parlour.client._follower import Follower
from parlour.messages.games import EventsHappened, GameEnded, MoveRefused, Play, Sync, YourTurn


def news(first, events, game_id="t-1", seat=0):
    return EventsHappened(
        game_id=game_id, seat=seat, first=first, events=list(events), actor=1, time_left=1
    )


def turn(first, events, answer_to="engine.1"):
    asked = {"game": "dominoes", "prompt": "", "legal": ["pass"], "default": "pass", "seed": 0}
    where = {"game_id": "t-1", "seat": 0, "first": first, "turn": first + len(events)}
    return YourTurn(**asked, **where, events=list(events), time_left=1, answer_to=answer_to)


@pytest.fixture
def sent():
    return []


@pytest.fixture
def follower(sent):
    return Follower(lambda message, to: sent.append((message, to)))


def test_each_event_is_reported_once_and_a_gap_is_asked_after(follower, sent):
    assert follower.follow(news(0, "ab")).events == ["a", "b"]
    assert follower.follow(news(0, "ab")) is None
    assert follower.follow(news(3, "d")) is None
    assert sent == [(Sync(game_id="t-1", since=2), "tables")]
    assert follower.follow(news(1, "bcd")).events == ["c", "d"]
    end = GameEnded(game_id="t-1", seat=0, first=4, events=[], scores=[])
    assert [follower.follow(end), follower.follow(end)] == [end, None]


def test_a_repeated_turn_gets_the_same_answer_at_its_new_address(follower, sent):
    follower.follow(news(0, "ab"))
    assert follower.follow(turn(0, "ab")) is not None
    follower.play("pass")
    assert follower.follow(turn(0, "ab", "engine.2")) is None
    answer = Play(game_id="t-1", turn=2, move="pass")
    assert sent == [(answer, "engine.1"), (answer, "engine.2")]
    with pytest.raises(ParlourError, match="no turn"):
        follower.play("pass")


def test_a_refusal_reopens_the_turn_and_a_later_event_closes_it(follower):
    follower.follow(turn(0, "ab"))
    follower.play("KH")
    follower.follow(MoveRefused(game_id="t-1", seat=0, turn=2, contract="x", message="no"))
    assert follower.turn.turn == 2
    follower.follow(news(2, "c"))
    assert (follower.follow(turn(0, "ab")), follower.turn) == (None, None)


def test_another_place_or_a_later_game_starts_afresh_and_an_earlier_one_is_ignored(follower):
    follower.follow(news(0, "ab"))
    follower.follow(news(0, "?b", seat=None))
    assert follower.events == ["?", "b"]
    follower.follow(news(0, "x", "t-10"))
    assert (follower.follow(news(0, "y", "t-9")), follower.events) == (None, ["x"])
