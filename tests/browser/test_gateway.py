"""The gateway's guards, and gateways of the test's own with something changed."""

import asyncio
import socket
from contextlib import asynccontextmanager

import aiohttp
import pytest
import pytest_asyncio
from aiohttp.test_utils import TestServer
from playwright.async_api import expect
from yarl import URL

from parlour._protocol.credentials import account_url
from parlour._protocol.names import OPERATOR, VISITOR
from parlour.messages.tables import CreateTable, GetTable
from parlour_ops.signin import signin_link
from parlour_web import assets
from parlour_web.app import MAX_MESSAGE_BYTES, Gateway
from parlour_web.gateway import auth
from parlour_web.gateway.connections import Connections
from tests.browser.people import Person, answer_to
from tests.support.hall import Hall

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(loop_scope="module")
async def http(tidy_hall):
    jar = aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(tidy_hall.home.web_url(), cookie_jar=jar) as session:
        yield session


def connect(http, hall, **query):
    return http.ws_connect("/socket", origin=hall.home.web_url()[:-1], params=query)


@asynccontextmanager
async def own_gateway(hall):
    connections = Connections(account_url(hall.url, VISITOR, hall.home.secrets().visitor))
    async with TestServer(Gateway(connections).application()) as server:
        yield server
        await connections.close()


async def test_a_page_may_load_and_reach_only_its_own_host(http):
    policy = (await http.get("/")).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert (await http.get("/static/parlour_web/service.py")).status == 404


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1", "http://elsewhere.example"])
async def test_a_socket_from_another_origin_is_refused(http, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect("/socket", origin=origin)


async def test_a_page_of_another_origin_cannot_sign_anyone_in(http, hall):
    claim = {"password": (await hall.account())[1]}
    response = await http.post("/session", json=claim, headers={"Origin": "http://other.example"})
    assert response.status == 403


async def test_a_session_that_began_over_https_is_never_sent_without_it(http, hall):
    """As behind a proxy that ends TLS, and that the hall has not been told of."""
    origin = {"Origin": hall.home.web_url()[:-1].replace("http:", "https:")}
    claim = {"password": (await hall.account())[1]}
    [cookie] = (await http.post("/session", json=claim, headers=origin)).cookies.values()
    assert cookie["secure"]


async def test_the_hall_s_own_accounts_cannot_sign_in(http, hall):
    claim = {"name": OPERATOR, "password": hall.home.secrets().operator}
    assert "belong to the hall" in await (await http.post("/session", json=claim)).text()


async def test_wrong_passwords_are_limited_and_hold_up_no_other_name(http, hall):
    (name, url), (_, other) = await hall.account(), await hall.account()
    claims = [{"name": name, "password": f"typo{n}"} for n in range(auth.FAILURES_BY_NAME + 1)]
    responses = await asyncio.gather(*(http.post("/session", json=it) for it in claims))
    assert sorted(it.status for it in responses) == [401] * auth.FAILURES_BY_NAME + [429]
    assert (await http.post("/session", json={"password": url})).status == 429
    assert (await http.post("/session", json={"password": other})).status == 200


async def test_a_visitor_only_watches_and_sees_no_private_table(http, hall):
    secret = (await hall.ask(CreateTable(game="dominoes", private=True))).table.id
    async with connect(http, hall) as socket:
        for request in ({"type": "create_table", "game": "tarot"}, {"type": "leave_table"}):
            assert (await answer_to(socket, request | {"table": secret}))["code"] == "forbidden"
    async with connect(http, hall, table=secret) as socket:
        heard = [message async for frame in socket for message in frame.json()]
    assert [message["type"] for message in heard] == ["welcome", "problem"]


async def test_a_player_has_only_their_own_rights(http, hall):
    table = (await hall.ask(CreateTable(game="dominoes"))).table.id
    await http.post("/session", json={"password": (await hall.account())[1]})
    async with connect(http, hall) as socket:
        reply = await answer_to(socket, {"type": "close_table", "table": table})
        assert reply["code"] == "forbidden"
        assert (await answer_to(socket, {"type": "list_accounts"}))["code"] == "malformed"


async def test_a_message_past_the_limit_ends_the_socket(http, hall):
    async with connect(http, hall) as socket:
        await socket.receive_json()
        await socket.send_str(" " * (MAX_MESSAGE_BYTES + 1))
        assert (await socket.receive()).data == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


async def test_a_game_without_a_drawing_is_played_in_the_plain_view(
    browser, people, hall, monkeypatch, tmp_path
):
    monkeypatch.setattr(assets, "_home_of", lambda game: (game, tmp_path))
    async with own_gateway(hall) as server:
        ann = await Person.at(browser, base_url=str(server.make_url("/")))
        ann.name, url = await hall.account()
        await ann.page.request.post("/session", data={"password": url})
        table = await people.table("tarot", ann, *["random"] * 4, deals=1, taker=0)
        await expect(ann.page.locator(".plain pre")).to_contain_text("Deal 1 of 1")
        assert await ann.play_on() == (await hall.record(table)).scores
        await ann.page.close()
    assert ann.faults == []


@pytest.mark.long
async def test_a_browser_that_stops_reading_is_dropped_while_the_table_plays_on(
    hall, tidy_hall, monkeypatch
):
    monkeypatch.setattr("parlour_web.gateway.tab.MAX_BACKLOG_BYTES", 1 << 18)
    bots = ["parlour.random"] * 4
    table = (await hall.ask(CreateTable(game="guillotine", seats=bots, games=1000))).table.id
    jar = aiohttp.CookieJar(unsafe=True)
    async with own_gateway(hall) as server, aiohttp.ClientSession(cookie_jar=jar) as http:
        claim = {"password": (await hall.account())[1]}
        await http.post(server.make_url("/session"), json=claim, headers={"Connection": "close"})
        url = server.make_url(f"/socket?table={table}")
        stalled, reading = [await http.ws_connect(url, origin=str(url.origin())) for _ in range(2)]
        stalled._conn.transport.pause_reading()
        # One table would take minutes to fill the system's own buffers.
        server.runner.server.connections[0].transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDBUF, 4096
        )
        while len(server.runner.server.connections) == 2:
            assert (await reading.receive()).type is aiohttp.WSMsgType.TEXT
        played = (await hall.ask(GetTable(table=table))).table.played
        while (await hall.ask(GetTable(table=table))).table.played == played:
            assert (await reading.receive()).type is aiohttp.WSMsgType.TEXT


@pytest.mark.long
@pytest.mark.parametrize("process", ["dominoes", "tables", "rabbitmq"])
async def test_a_page_plays_on_after_a_process_is_killed(people, hall, process):
    ann = await people.player()
    table = await people.table("dominoes", ann, "random", "random", "random", deals=1)
    await ann.turn()
    hall.signal(process)
    await ann.move()
    assert await ann.play_on() == (await hall.record(table)).scores


@pytest.mark.long
async def test_a_hall_that_is_open_to_others_serves_https(browser, tmp_path):
    hall = Hall(tmp_path)
    try:
        hall.shell.run("up", "--listen", "127.0.0.1", "--public-host", "localhost")
        link = await asyncio.to_thread(signin_link, hall.home)
        ann = await Person.at(browser, ignore_https_errors=True)
        await ann.page.goto(link)
        await ann.button("Play Dominoes").click()
        await ann.page.wait_for_url("**/tables/*")
        assert await ann.turn()
        [cookie] = await ann.page.context.cookies()
        assert (URL(link).scheme, cookie["secure"], cookie["httpOnly"]) == ("https", True, True)
    finally:
        hall.shell.run("down")
