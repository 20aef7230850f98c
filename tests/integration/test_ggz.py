"""Every row of the table in docs/reference/ggz.md that maps ggzmod to the client."""

import asyncio
import re
import signal
from select import select

import pytest

from parlour import ParlourError
from parlour.client import (
    BlockingSession,
    ChatEvent,
    ErrorEvent,
    GameEvent,
    HostEvent,
    Place,
    PlayerEvent,
    SeatEvent,
    ServerEvent,
    SpectatorEvent,
    StateEvent,
    StatsEvent,
)
from parlour.messages.games import GameEnded, YourTurn
from parlour.messages.results import Stats
from parlour.messages.tables import Seat
from tests.support.sessions import HOUSE, SHORT, People, next_event, play_out, refusal, until
from tests.support.shell import ROOT, wait_for

COVERED = set()


def covers(names):
    COVERED.update(names.split())
    return lambda test: test


@pytest.fixture
async def people(hall):
    async with People(hall) as people:
        yield people


def test_each_row_of_the_manual_has_a_test():
    page = (ROOT / "docs/reference/ggz.md").read_text("utf-8")
    rows = re.findall(r"^\| (.*?) \|", page, re.MULTILINE)
    assert set(re.findall(r"`(?i:ggzmod)_(\w+)`", " ".join(rows))) == COVERED


@covers("new connect get_state set_state EVENT_STATE get_num_seats")
@covers("STATE_CREATED STATE_CONNECTED STATE_WAITING STATE_PLAYING STATE_DONE")
async def test_a_table_waits_plays_waits_plays_and_is_done_for_good(people):
    host = await people()
    table = await host.create_table("dominoes", games=9, auto_start=False, **SHORT)
    assert (table.state, await refusal(table.sit())) == ("created", "not-connected")
    with pytest.raises(ParlourError, match="connect to the table first"):
        len(table.table.seats)
    await table.connect()
    assert len(table.table.seats) == 4
    await table.sit()
    assert await refusal(table.stop()) == "not-playing"
    await table.start()
    await play_out(table)
    await table.start()
    assert await refusal(table.start()) == "not-waiting"
    await table.stop()
    await until(lambda: table.state == "waiting")
    await table.close()
    for call in (table.start(), table.sit(), table.watch(), table.say("hello?")):
        assert await refusal(call) == "table-done"
    events = [event async for event in table]
    states = ["created", "connected", *["waiting", "playing"] * 2, "waiting", "done"]
    assert [it for it in events if isinstance(it, StateEvent)] == list(
        map(StateEvent, states, states[1:])
    )
    assert events[-1] == StateEvent("waiting", "done")


@covers("EVENT_SERVER")
async def test_a_handle_stays_connected_until_the_engine_is_ready(hall, people):
    host = await people()
    table = await host.create_table("dominoes")
    hall.signal("dominoes", signal.SIGSTOP)
    try:
        wait_for(lambda: not any(b"dominoes." in it for it in hall.redis.hkeys("vitals")))
        await table.connect()
        assert table.state == "connected"
    finally:
        hall.signal("dominoes", signal.SIGCONT)
    await next_event(table, ServerEvent)
    assert await next_event(table, StateEvent) == StateEvent("connected", "waiting")
    await table.close()


@covers("request_sit request_stand get_player get_seat EVENT_PLAYER EVENT_SEAT set_handler")
async def test_a_handler_gets_the_old_value_and_finds_the_picture_current(people):
    host = await people.host()
    name, table = await people.guest(host.id)
    seen = []
    table.on(PlayerEvent, lambda _: seen.append("replaced by the next handler"))
    table.on(PlayerEvent, lambda event: seen.append((event.old, table.place)))
    table.on(SeatEvent, lambda event: seen.append((event.old, table.table.seats[event.number])))
    await table.sit(2)
    await table.watch()
    table.on(SeatEvent, None)
    await table.sit()
    mine = Seat("player", name)
    assert seen == [
        *[(Seat(), mine), (None, Place(False, 2))],
        *[(mine, Seat()), (Place(False, 2), Place(True, 0))],
        (Place(True, 0), Place(False, 1)),
    ]
    assert await next_event(host, SeatEvent, number=1) == SeatEvent(1, Seat(), mine)
    assert [await refusal(table.sit(seat)) for seat in (0, 4, -1)] == [
        "seat-taken",
        "bad-seat",
        "bad-seat",
    ]


@covers("get_num_spectator_seats get_spectator_seat EVENT_SPECTATOR_SEAT disconnect free")
async def test_spectators_keep_their_numbers_and_leave_when_they_disconnect(people):
    host = await people.host()
    (ann, first), (bob, second) = await people.guest(host.id), await people.guest(host.id)
    await first.watch()
    await second.watch()
    assert second.table.spectators == [ann, bob]
    await first.disconnect()
    assert await next_event(host, SpectatorEvent, new=None) == SpectatorEvent(0, ann, None)
    assert host.table.spectators == [None, bob]
    assert (first.is_connected, await refusal(first.watch())) == (False, "not-connected")
    await host.disconnect()
    await second.say("anyone?")
    assert second.table.seats[0].kind == "player"


@covers("request_bot request_open request_boot")
async def test_only_the_host_boots_and_changes_seats_and_the_role_passes_on(people):
    host = await people.host()
    first_host = host.table.host
    (ann, heir), (bob, other) = await people.guest(host.id), await people.guest(host.id)
    await heir.sit()
    await other.sit()
    for call in (heir.add_bot(3), heir.open_seat(3), heir.boot(bob), heir.start(), heir.close()):
        assert await refusal(call) == "forbidden"
    assert await refusal(host.add_bot(1)) == "seat-taken"
    await host.leave()
    assert await next_event(heir, HostEvent) == HostEvent(first_host, ann)
    await heir.add_bot(3, "random")
    assert heir.table.seats[3] == Seat("bot", "parlour.random")
    await heir.open_seat(3)
    await heir.boot(bob.upper())
    assert heir.table.seats == [Seat(), Seat("player", ann), Seat(), Seat()]
    await next_event(other, PlayerEvent, new=None)
    assert await refusal(other.sit()) == "booted"
    await heir.invite(bob)
    await other.sit()


@covers("request_chat EVENT_CHAT")
async def test_chat_reaches_everyone_and_those_who_come_later(people):
    host = await people.host()
    await host.say("Ça va ? 🃏")
    name, late = await people.guest(host.id)
    assert (late.chat, await refusal(late.say("psst"))) == ([], "not-at-table")
    await late.watch()
    assert (await next_event(late, ChatEvent)).line.text == "Ça va ? 🃏"

    async def answer(event):
        if event.line.player == name:
            await host.say("welcome")

    host.on(ChatEvent, answer)
    await late.say("<b>oui</b>")
    await until(lambda: len(late.chat) == 3)
    assert [line.text for line in late.chat] == ["Ça va ? 🃏", "<b>oui</b>", "welcome"]


@covers("EVENT_STATS get_server_fd")
@covers("player_get_record player_get_rating player_get_ranking player_get_highscore")
@covers("spectator_get_record spectator_get_rating spectator_get_ranking spectator_get_highscore")
async def test_statistics_are_none_until_a_game_ends_for_seats_and_spectators_alike(people):
    table = await people.host(games=2, auto_start=False)
    name = table.table.host
    newcomer, watching = await people.guest(table.id)
    await watching.watch()
    assert watching.stats[name] == Stats(player=name, game="dominoes")
    await table.start()
    await play_out(table)
    while not isinstance(end := (await next_event(table, GameEvent)).notice, GameEnded):
        pass
    while (event := await next_event(watching, StatsEvent)).new.player != name or not event.old:
        pass
    assert (event.old.results, event.new.high_score) == (None, end.scores[0])
    await table.watch()
    await watching.sit()
    stats = watching.stats[name]
    assert stats.results.wins + stats.results.losses == 1
    assert None not in (stats.rating, stats.ranking)
    await until(lambda: newcomer in table.stats)
    assert table.stats[newcomer] == Stats(player=newcomer, game="dominoes")


@covers("EVENT_ERROR")
async def test_a_handle_says_so_when_its_table_is_gone(people):
    host = await people.host(private=True)
    guest = await people()
    await host.reserve(1, guest.name)
    async with guest.table(host.id) as table:
        await table.sit()
        await host.boot(guest.name)
        assert (await next_event(table, ErrorEvent)).code == "unknown-table"
        assert [event async for event in table] == []


@covers("get_fd dispatch get_gamedata set_gamedata")
async def test_a_program_without_an_event_loop_plays_a_game(hall):
    name, url = await hall.account()

    def program():
        with BlockingSession(url) as session:
            with session.create_table("dominoes", seats=[None, *HOUSE], **SHORT) as table:
                table.data = []
                table.on(ChatEvent, lambda event: table.data.append(event.line.text))
                table.dispatch()
                table.say("hello")
                while not table.data:
                    assert select([table], [], [], 60)[0]
                    table.dispatch()
                table.sit()
                for event in table:
                    if isinstance(event, GameEvent) and isinstance(event.notice, YourTurn):
                        table.play(event.notice.default)
            assert (table.state, table.data, table.dispatch()) == ("done", ["hello"], [])
            [game] = session.games(player=name)
            assert len(session.record(game.id).events) == len(table.events)
            assert name in [it.player for it in session.leaderboard("dominoes")]

    await asyncio.to_thread(program)


@covers("get_type GGZ GAME")
async def test_a_client_is_always_the_games_side_and_cannot_speak_as_the_hall(people):
    operator = await people.operator()
    async with await operator.create_table("dominoes") as table:
        assert (operator.name, await refusal(table.sit())) == ("parlour.operator", "forbidden")
        await table.close()
