"""A change of rights reaches those who are already connected."""

import asyncio

import pytest
from yarl import URL

from parlour import ParlourError
from parlour._protocol.credentials import account_url
from parlour._protocol.names import OPERATOR, VISITOR
from parlour._remote.accounts import add_account
from parlour._store.stored_accounts import Account
from parlour.client import Client, ErrorEvent, Session
from parlour.messages import Done, Error
from parlour.messages.accounts import EraseAccount, Privacy, RemoveAccount, SetPassword, SetPrivacy
from parlour.messages.games import EventsHappened, GameEnded, Sync
from parlour.messages.tables import (
    CloseTable,
    CreateTable,
    GetTable,
    JoinTable,
    LeaveTable,
    ListTables,
    StartTable,
    TableFound,
    TablesListed,
    WatchTable,
)
from parlour_ops.stack.local.plan import local_servers
from parlour_tables.accounts.broker_admin import BrokerAdmin
from tests.support.hall import Guest
from tests.support.sessions import HOUSE, SHORT, People, next_event, play_out, refusal, until

NEW_PASSWORD = "a password that is new"


@pytest.fixture
async def close(hall):
    """Closes the shared hall for one test."""
    yield lambda **privacy: hall.ask(SetPrivacy(privacy=Privacy(**privacy)), Done)
    await hall.ask(SetPrivacy(privacy=Privacy()), Done)


@pytest.fixture
async def people(hall):
    async with People(hall) as people:
        yield people


@pytest.mark.parametrize(
    ("who", "closed"), [("visitor", "visitors"), ("visitor", "results"), ("player", "results")]
)
async def test_a_spectator_hears_no_more_once_the_hall_is_closed(hall, people, close, who, closed):
    host = await people.host()
    await host.start()
    visitor_url = account_url(hall.url, VISITOR, hall.home.secrets().visitor)
    url = visitor_url if who == "visitor" else (await hall.account())[1]
    async with Guest(url) as spectator:
        await spectator.client.request(WatchTable(table=host.id), TableFound)
        if who == "player":  # the gateway reads the visitors' inbox
            await spectator.next(EventsHappened)
        await close(**{closed: False})
        assert (await hall.ask(GetTable(table=host.id))).table.spectators == []
        if who == "player":
            assert (await spectator.next(Error)).code == "forbidden"
        await until(lambda: not hall.redis.hexists("owed:dominoes", f"{host.id}-1"))
        spectator.heard.clear()
        await play_out(host)
        spectator.client.send(Sync(game_id=f"{host.id}-1"))
        assert await refusal(spectator.client.request(WatchTable(table=host.id), TableFound)) == (
            "forbidden"
        )
        assert not any(isinstance(heard, EventsHappened | GameEnded) for heard in spectator.heard)


async def test_closing_the_hall_to_visitors_leaves_the_other_spectators(people, close):
    host = await people.host()
    name, spectator = await people.guest(host.id)
    await spectator.watch()
    await close(visitors=False)
    await host.say("still here?")
    await until(lambda: spectator.chat)
    assert spectator.table.spectators == [name]
    await host.close()


async def test_the_client_tells_a_spectator_and_lets_a_player_finish(people, close):
    host = await people.host()
    _, spectator = await people.guest(host.id)
    await spectator.watch()
    await host.start()
    await close(results=False)
    await next_event(spectator, ErrorEvent, code="forbidden")
    await until(lambda: spectator.place is None)
    await play_out(host)
    assert not [event async for event in host if isinstance(event, ErrorEvent)]
    assert host.stats[host.table.host].rating is not None


async def test_a_seat_that_is_given_up_or_lost_gives_no_view(hall, close):
    name, url = await hall.account()
    await close(results=False)
    async with Client(url) as client:
        table = (await hall.ask(CreateTable(game="dominoes"))).table.id
        await client.request(JoinTable(table=table), TableFound)
        assert await refusal(client.request(WatchTable(table=table), TableFound)) == "forbidden"
        await hall.ask(CloseTable(table=table))

        table = (await hall.ask(CreateTable(game="dominoes", reserved=[name], **SHORT))).table.id
        assert (await client.request(WatchTable(table=table), TableFound)).table.spectators
        assert (await hall.ask(StartTable(table=table))).table.spectators == []


async def test_a_spectator_of_a_finished_table_gets_no_more_of_its_chat(hall, close):
    table = (await hall.ask(CreateTable(game="dominoes"))).table.id
    async with Client((await hall.account())[1]) as client:
        await client.request(WatchTable(table=table), TableFound)
        await hall.ask(CloseTable(table=table))
        await close(results=False)
        asked = GetTable(table=table, chat_since=0)
        assert await refusal(client.request(asked, TableFound)) == "forbidden"


@pytest.mark.parametrize("change", ["own password", "reset", "removal", "erasure"])
async def test_whoever_is_connected_with_an_old_password_is_disconnected(hall, change):
    name, url = await hall.account()
    async with Guest(url) as thief, Client(url) as owner, Client(hall.url) as operator:
        sender, request = {
            "own password": (owner, SetPassword(name=name, password=NEW_PASSWORD)),
            "reset": (operator, SetPassword(name=name, password=NEW_PASSWORD)),
            "removal": (operator, RemoveAccount(name=name)),
            "erasure": (operator, EraseAccount(name=name)),
        }[change]
        await sender.request(request, Done, timeout=60)
        await asyncio.wait_for(until(lambda: not thief.client.is_connected), 20)
    with pytest.raises(ParlourError, match="refuses"):
        await Client(url).__aenter__()
    if isinstance(request, SetPassword):
        async with Client(str(URL(url).with_password(NEW_PASSWORD))) as renewed:
            await renewed.request(ListTables(), TablesListed)


async def test_the_next_holder_of_a_name_gets_none_of_its_invitations(hall):
    name, _ = await hall.account()
    private = CreateTable(game="dominoes", private=True, seats=HOUSE, reserved=[name])
    table = (await hall.ask(private)).table.id
    await hall.ask(RemoveAccount(name=name), Done)
    async with Client(hall.url) as operator:
        url = await add_account(operator, hall.url, name)
    async with Session(url) as newcomer:
        assert await refusal(newcomer.table(table).connect()) == "unknown-table"
    await hall.ask(CloseTable(table=table))


@pytest.mark.parametrize("is_closed", [False, True])
async def test_the_next_holder_of_a_name_is_not_admitted_to_a_table_that_it_left(hall, is_closed):
    name, url = await hall.account()
    private = CreateTable(game="dominoes", private=True, invited=[name])
    table = (await hall.ask(private)).table.id
    async with Client(url) as guest:
        await guest.request(JoinTable(table=table), TableFound)
        await guest.request(LeaveTable(table=table), TableFound)
    if is_closed:
        await hall.ask(CloseTable(table=table))
    await hall.ask(RemoveAccount(name=name), Done)
    async with Client(hall.url) as operator:
        url = await add_account(operator, hall.url, name)
    async with Client(url) as newcomer:
        assert await refusal(newcomer.request(GetTable(table=table), TableFound)) == "unknown-table"
    await hall.ask(CloseTable(table=table))


async def test_an_operator_with_a_former_password_is_disconnected(hall):
    """The broker is given another password, as if the hall's had been changed since."""
    admin = BrokerAdmin(local_servers(hall.home, hall.ports).admin_url)
    await admin.put_player(OPERATOR, Account.with_password(OPERATOR, NEW_PASSWORD).password_hash)
    await admin.close()
    async with Client(str(URL(hall.url).with_password(NEW_PASSWORD))) as former:
        hall.signal("tables")
        await asyncio.wait_for(until(lambda: not former.is_connected), 60)
    await hall.ask(ListTables(), TablesListed)
