"""An account's browsers have a user, an inbox and sessions of their own."""

import asyncio

import pytest
from yarl import URL

from parlour import ParlourError
from parlour._protocol.credentials import account_url
from parlour._protocol.names import VISITOR, browser_user
from parlour.client import Client
from parlour.messages import Done
from parlour.messages.accounts import EndSessions, GetSession, RemoveAccount, StartSession
from parlour.messages.games import EventsHappened, Play, YourTurn
from parlour.messages.tables import (
    CreateTable,
    FollowTable,
    JoinTable,
    LeaveTable,
    ListTables,
    Seat,
    TableFound,
    TablesListed,
)
from parlour_tables.accounts.sessions import MAX_SESSIONS
from parlour_web.gateway.connections import Connections, Credentials
from parlour_web.gateway.sessions import Session, credentials_of, end_session, start_session
from tests.support.hall import Guest
from tests.support.sessions import HOUSE, SHORT, refusal, until


@pytest.fixture
async def gateway(hall):
    connections = Connections(account_url(hall.url, VISITOR, hall.home.secrets().visitor))
    yield connections
    await connections.close()


async def signed_in(hall, gateway, label="player"):
    """An account's name, its URL, a session, and the URL of its browsers."""
    name, url = await hall.account(label)
    session = await start_session(gateway, Credentials(name, URL(url).password))
    return name, url, session, gateway.url_of(await credentials_of(gateway, session))


async def test_a_browser_and_a_bot_of_one_name_each_get_their_own_turns(hall, gateway):
    name, url, _, browser_url = await signed_in(hall, gateway, "Zoë O'Neil")
    terms = CreateTable(game="dominoes", seats=[name, *HOUSE], **SHORT)
    async with Guest(url) as bot, Guest(browser_url) as page:
        bots = (await bot.client.request(terms, TableFound)).table
        own = (await page.client.request(terms, TableFound)).table
        turn = await bot.next(YourTurn)
        assert (turn.game_id, (await page.next(YourTurn)).game_id) == (bots.game_id, own.game_id)

        assert (await page.client.request(FollowTable(table=bots.id), TableFound)).program_plays
        bot.client.send(
            Play(game_id=turn.game_id, turn=turn.turn, move=turn.default), turn.answer_to
        )
        while (news := await page.next(EventsHappened)).game_id != bots.game_id:
            pass
        assert news.seat == 0
        for guest, table in ((bot, bots), (page, own)):
            assert {it.game_id for it in guest.heard if isinstance(it, YourTurn)} == {table.game_id}

        listed = await bot.client.request(ListTables(player=name), TablesListed)
        assert [table.id for table in listed.tables] == [bots.id]
        left = await page.client.request(LeaveTable(table=bots.id), TableFound)
        assert left.table.seats[0] == Seat("player", name)

        await page.client.request(JoinTable(table=bots.id), TableFound)
        while (await page.next(YourTurn)).game_id != bots.game_id:
            pass
        for table in (bots, own):
            await page.client.request(LeaveTable(table=table.id), TableFound)


async def test_redis_holds_no_password_and_no_token(hall, gateway):
    name, url, session, browser_url = await signed_in(hall, gateway)
    stored = repr([hall.redis.hgetall(key) for key in ("accounts", "browsers")])
    assert session.digest in stored
    for secret in (URL(url).password, URL(browser_url).password, session.token[:-1]):
        assert secret not in stored
    assert await credentials_of(gateway, Session(name, session.digest)) is None


async def test_a_session_ends_alone_with_all_or_with_its_account(hall, gateway):
    name, url, first, browser_url = await signed_in(hall, gateway)
    who = Credentials(name, URL(url).password)
    second, third = [await start_session(gateway, who) for _ in range(2)]
    await end_session(gateway, first, everywhere=False)
    assert await credentials_of(gateway, first) is None
    await end_session(gateway, first, everywhere=True)  # an ended one has no say
    assert (await credentials_of(gateway, second)).name == browser_user(name)

    async with Client(browser_url) as page:
        await end_session(gateway, second, everywhere=True)
        await until(lambda: not page.is_connected)
    assert await credentials_of(gateway, third) is None

    last = await start_session(gateway, who)
    await hall.ask(RemoveAccount(name=name), Done)
    assert await credentials_of(gateway, last) is None
    with pytest.raises(ParlourError, match="refuses"):
        await Client(browser_url).__aenter__()


async def test_one_session_too_many_ends_the_oldest(hall, gateway):
    name, url, oldest, _ = await signed_in(hall, gateway)
    who = Credentials(name, URL(url).password)
    rest = await asyncio.gather(*(start_session(gateway, who) for _ in range(MAX_SESSIONS)))
    assert await credentials_of(gateway, oldest) is None
    assert all([await credentials_of(gateway, it) for it in rest])


async def test_a_browser_starts_no_session_and_reads_or_ends_nobody_else_s(hall, gateway):
    *_, browser_url = await signed_in(hall, gateway)
    other, _, session, _ = await signed_in(hall, gateway)
    async with Client(browser_url) as page:
        for request in (
            StartSession(digest="a", password="p" * 16, sealed=""),
            GetSession(name=other, digest=session.digest),
            EndSessions(name=other),
        ):
            assert await refusal(page.request(request, Done)) == "forbidden"
