import asyncio

import pytest
from msgspec.json import encode
from msgspec.structs import astuple, replace

from parlour import verify
from parlour._protocol.credentials import account_url
from parlour._remote.records import download_records
from parlour._store.stored_games import SEALED, SUMMARIES
from parlour.client import GameEvent, Session, StateEvent
from parlour.messages import Done
from parlour.messages.accounts import RemoveAccount
from parlour.messages.games import GameEnded, Sync, YourTurn
from parlour.messages.results import MAX_PAGE, Results
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    FindSeat,
    GetRecords,
    JoinTable,
    LeaveTable,
    ListTables,
    RecordsFound,
    Say,
    Seat,
    TableFound,
    TablesListed,
)
from tests.support.hall import Guest
from tests.support.sessions import HOUSE, SHORT, People, next_event, play_out, refusal, until


@pytest.fixture
async def people(hall):
    async with People(hall) as people:
        yield people


async def listed(items):
    return [item.id async for item in items]


def hands_in(handle):
    """The seats whose cards a handle has been shown."""
    deals = [event["hands"] for event in handle.events if event["type"] == "dealt"]
    return {seat for hands in deals for seat, hand in enumerate(hands) if hand}


async def pair(people, **terms):
    """A game in play between a host, a guest and two house bots."""
    host = await people.host(**{"strict": False, **terms})
    name, guest = await people.guest(host.id)
    await guest.sit()
    await host.start()
    await until(lambda: guest.events and host.events)
    return host, name, guest


async def results(people, name):
    return (await (await people.operator()).stats("dominoes", name)).results


async def test_leaving_holds_the_seat_and_coming_back_restores_its_view_and_no_other(people):
    host, name, guest = await pair(people, options={"deals": 2})
    before = list(guest.events)
    await guest.watch()
    assert guest.table.seats[1] == Seat("abandoned", name)
    await until(lambda: not hands_in(guest))
    _, stranger = await people.guest(host.id)
    for call in (guest.sit(2), stranger.sit(1), stranger.sit(), host.open_seat(2)):
        assert await refusal(call) == "not-waiting"
    await guest.sit()
    await until(lambda: hands_in(guest))
    assert guest.events[: len(before)] == before
    await asyncio.gather(play_out(host), play_out(guest))
    assert (hands_in(guest), (await results(people, name)).forfeits) == ({1}, 0)


async def test_a_player_who_does_not_come_back_forfeits(people):
    host, name, guest = await pair(people)
    await guest.leave()
    await play_out(host)
    assert await results(people, name) == Results(forfeits=1)


async def test_a_spectator_who_comes_in_mid_game_sees_all_that_is_public_and_no_hand(people):
    host = await people.host(seats=[None, *HOUSE])
    await until(lambda: host.turn)
    _, watcher = await people.guest(host.id)
    await watcher.watch()
    await play_out(host)
    await next_event(watcher, StateEvent, new="done")
    await next_event(host, StateEvent, new="done")
    assert (len(watcher.events), hands_in(watcher), hands_in(host)) == (
        len(host.events),
        set(),
        {0},
    )


async def test_a_host_gains_nothing_by_booting_a_player_or_by_closing_the_table(people):
    host, name, _ = await pair(people)
    await host.boot(name)
    await host.close()
    await people.hall.record(host.id)
    assert await results(people, name) is None
    assert await results(people, host.table.host) == Results(forfeits=1)


async def test_leaving_as_soon_as_the_game_ends_is_no_forfeit(hall, people):
    table = await people.host(seats=[None, *HOUSE], games=2, auto_start=False)
    name = table.table.host
    table.on(GameEvent, lambda event: isinstance(event.notice, GameEnded) and table.leave())
    await table.start()
    await play_out(table)
    await until(lambda: table.state == "done")
    assert (await results(people, name)).forfeits == 0


async def test_tables_are_listed_page_by_page_and_filtered(people):
    host = await people()
    terms = [("dominoes", []), ("guillotine", []), ("dominoes", [host.name, *HOUSE])] * 2
    ids = []
    for game, seats in terms:
        ids.insert(0, (await host.create_table(game, seats=seats, time=SHORT["time"])).id)
        await asyncio.sleep(0.002)
    request = ListTables(player=host.name.upper(), limit=4)
    first = await host.request(request, TablesListed)
    second = await host.request(ListTables(player=host.name, after=first.next), TablesListed)
    assert [it.id for it in first.tables + second.tables] == ids
    assert (len(first.tables), second.next) == (4, None)
    assert await listed(host.tables(player=host.name, game="Guillotine")) == ids[1::3]
    assert await listed(host.tables(player=host.name, state="playing")) == ids[::3]
    assert set(await listed(host.tables(vacant=True))) & set(ids) == set(ids) - set(ids[::3])
    for table_id in ids:
        await host.request(LeaveTable(table=table_id), TableFound)
    assert not set(await listed(host.tables(state="waiting"))) & set(ids)


async def test_a_private_table_and_its_games_exist_only_for_the_invited(people):
    friend, stranger = await people(), await people()
    host = await people.host(private=True, reserved=[friend.name.upper()], auto_start=False)
    assert Seat("reserved", friend.name) in host.table.seats
    assert host.id in await listed(friend.tables(vacant=True))
    assert host.id not in await listed(stranger.tables())
    assert await refusal(stranger.table(host.id).connect()) == "unknown-table"
    assert await refusal(stranger.request(JoinTable(table=host.id), TableFound)) == "unknown-table"
    await host.start()
    await play_out(host)
    assert await listed(stranger.games(player=host.table.host)) == []
    assert await refusal(stranger.record(host.table.game_id)) == "unknown-record"
    assert host.table.game_id in await listed((await people.operator()).games())


async def test_records_come_many_at_once_up_to_the_first_that_is_not_ones_own(people):
    public, private = await people.host(), await people.host(private=True, auto_start=False)
    for host in (public, private):
        await host.start()
        await play_out(host)
    stranger, (seen, hidden) = await people(), (public.table.game_id, private.table.game_id)
    found = await stranger.request(GetRecords(game_ids=[seen, seen, hidden, seen]), RecordsFound)
    assert found.records in ([record := await stranger.record(seen)], [record, record])
    assert await refusal(listed(download_records(stranger, [seen, hidden]))) == "unknown-record"
    wanted = [seen, hidden] * MAX_PAGE
    assert await listed(download_records(await people.operator(), wanted)) == wanted


async def test_those_who_ask_for_any_table_meet_and_house_bots_fill_in(people):
    ann, bob = await people(), await people()
    terms = {"options": {"deals": 7}, "strict": False}
    hosted = await ann.create_table("dominoes", **terms)
    first = await ann.find_seat("dominoes", hosted=False, fill_after=3000, **terms)
    assert (await bob.find_seat("dominoes", **terms)).id == hosted.id != first.id
    assert (await bob.find_seat("dominoes", fill_after=0, **terms)).id == first.id
    async with first:
        await next_event(first, StateEvent, new="playing")
        assert [seat.kind for seat in first.table.seats] == ["player", "player", "bot", "bot"]
        assert await refusal(first.close()) == "forbidden"
        stay = LeaveTable(table=first.id, if_waiting=True)
        assert (await ann.request(stay, TableFound)).table.seats[0].kind == "player"


async def test_an_idle_table_is_closed(people):
    host = await people()
    async with await host.create_table("dominoes", idle_after=1) as table:
        await next_event(table, StateEvent, new="done")
    assert await listed(host.tables(player=host.name)) == []


async def test_a_repeated_request_has_its_effect_once_even_after_others(people):
    table = await people.host()
    guest = await people()
    join, say = JoinTable(id="1", table=table.id), Say(id="2", table=table.id, text="hi")
    early = Say(id="0", table=table.id, text="too early")
    assert await refusal(guest.request(early, TableFound)) == "not-at-table"
    for request in (join, say, say):
        await guest.request(request, TableFound)
    assert await refusal(guest.request(early, TableFound)) == "not-at-table"
    await guest.request(LeaveTable(table=table.id), TableFound)
    assert (await guest.request(join, TableFound)).table.seat_of(guest.name) is None
    await table.say("bye")
    await until(lambda: table.chat and table.chat[-1].text == "bye")
    assert [line.text for line in table.chat] == ["hi", "bye"]
    find = FindSeat(id="3", game="dominoes", options={"deals": 9}, fill_after=3000)
    [found] = {(await guest.request(find, TableFound)).table.id for _ in range(2)}
    await people.hall.ask(CloseTable(table=found))


async def test_two_connections_of_an_account_never_split_its_turns(hall):
    name, url = await hall.account()
    async with Session(url) as first, Guest(url) as second:
        async with await first.create_table("dominoes", seats=[name, *HOUSE], **SHORT) as table:
            await play_out(table)
        assert not any(isinstance(notice, YourTurn) for notice in second.heard)


async def test_a_visitor_watches_and_reads_but_takes_no_part(hall, people):
    url = account_url(hall.url, "parlour.visitor", hall.home.secrets().visitor)
    host = await people.host(seats=[None, *HOUSE], auto_start=False)
    async with Session(url, inbox=False) as visitor, visitor.table(host.id) as table:
        await table.watch()
        for call in (
            *(table.sit(), table.say("hello"), table.close()),
            *(visitor.create_table("dominoes"), visitor.find_seat("dominoes")),
        ):
            assert await refusal(call) == "forbidden"
        await host.start()
        await play_out(host)
        assert await listed(visitor.games(player=host.table.host)) == [host.table.game_id]
        verify(await visitor.record(host.table.game_id))


async def test_a_sealed_game_is_the_operators_alone_but_its_player_can_sync(hall, people):
    name, url = await hall.account()
    async with Guest(url) as guest, Session(url, inbox=False) as player:
        create = CreateTable(game="dominoes", seats=[name, *HOUSE], **SHORT)
        table = (await player.request(create, TableFound)).table
        hall.redis.sadd(SEALED, table.game_id)
        await player.request(LeaveTable(table=table.id), TableFound)
        await hall.record(table.id)
        assert await refusal(player.record(table.game_id)) == "unknown-record"
        assert await listed(player.games(player=name)) == []
        guest.client.send(Sync(game_id=table.game_id))
        assert (await guest.next(GameEnded)).seat == 0
        hall.redis.srem(SEALED, table.game_id)
        assert await listed(player.games(player=name)) == [table.game_id]


async def test_a_game_without_a_table_is_counted_when_it_is_owed(hall, people):
    table = await people.host(seats=[None, *HOUSE], rated=False)
    name, operator = table.table.host, await people.operator()
    await play_out(table)
    [game] = [it async for it in operator.games(player=name)]
    assert await results(people, name) is None
    rated = replace(game.result, rated=True)
    owing = hall.redis.pipeline().hset("owed:tables", game.id, "null")
    owing.hset(SUMMARIES, game.id, encode(replace(game, table=None, result=rated))).execute()
    await until(lambda: not hall.redis.hexists("owed:tables", game.id))
    assert sum(astuple(await results(people, name))) == 1


async def test_a_removed_account_leaves_its_tables_and_the_leaderboard(people):
    table = await people.host(seats=[None, *HOUSE], games=2, auto_start=False)
    name, operator = table.table.host, await people.operator()
    await table.start()
    await play_out(table)
    await table.disconnect()
    await operator.request(RemoveAccount(name=name), Done)
    assert table.id not in await listed(operator.tables())
    stats = await operator.stats("dominoes", name)
    assert (stats.ranking, stats.results is None) == (None, False)
