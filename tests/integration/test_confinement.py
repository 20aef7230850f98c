"""What an account cannot do, tried with a plain AMQP client on the tests' own hall."""

import json
from contextlib import suppress

import pika
import pytest
from pika.exceptions import ChannelClosedByBroker, ProbableAuthenticationError

from parlour import ParlourError
from parlour.client import Client
from parlour.messages import Done, Error
from parlour.messages.accounts import AddAccount
from parlour.messages.games import Play, YourTurn, YouWereEjected
from parlour.messages.tables import CloseTable, CreateTable, TablesListed, TimeControl
from tests.support.hall import Guest

COMMANDS = "parlour.commands"


def connect(url):
    return pika.BlockingConnection(pika.URLParameters(url))


def body(*messages, version=1):
    return json.dumps({"version": version, "messages": messages})


def publish(url, key, payload, exchange=COMMANDS, **properties):
    with connect(url) as connection:
        channel = connection.channel()
        channel.confirm_delivery()
        channel.basic_publish(exchange, key, payload, pika.BasicProperties(**properties))


async def first_turn(hall, name, guest):
    seats = [name, *["parlour.random"] * 3]
    await hall.ask(CreateTable(game="dominoes", seats=seats, time=TimeControl(move=100)))
    return await guest.next(YourTurn)


async def test_an_account_can_neither_read_nor_write_anothers_inbox(hall):
    (ann, _), (bob, url) = await hall.account("a.n"), await hall.account()
    attempts = [
        lambda channel: channel.basic_get(f"inbox.{ann}"),
        lambda channel: channel.queue_purge(f"inbox.{ann}"),
        lambda channel: channel.basic_get("parlour.tables"),
        lambda channel: channel.queue_bind(f"inbox.{bob}", COMMANDS, "tables"),
        lambda channel: channel.queue_declare("mine", durable=True),
        lambda _: publish(url, f"inbox.{ann}", body(), exchange="", user_id=bob),
        lambda _: publish(url, "tables", body(), exchange="parlour.services", user_id=bob),
    ]
    for attempt in attempts:
        with (
            connect(url) as connection,
            pytest.raises(ChannelClosedByBroker, match="ACCESS_REFUSED"),
        ):
            attempt(connection.channel())


async def test_an_account_cannot_move_for_another(hall):
    (ann, ann_url), (bob, bob_url) = await hall.account(), await hall.account()
    async with Guest(ann_url) as guest:
        turn = await first_turn(hall, ann, guest)
        play = {"type": "play", "game_id": turn.game_id, "turn": turn.turn, "move": turn.legal[0]}
        with pytest.raises(ChannelClosedByBroker, match="user_id"):
            publish(bob_url, turn.answer_to, body(play), user_id=ann)
        publish(bob_url, turn.answer_to, body(play))
        publish(bob_url, turn.answer_to, body(play, {"type": "tick", "time": 1e12}), user_id=bob)
        publish(
            bob_url, "tables", body({"type": "list_tables"}), user_id=bob, reply_to=f"inbox.{ann}"
        )
        guest.client.send(
            Play(game_id=turn.game_id, turn=turn.turn, move=turn.legal[1]), turn.answer_to
        )
        while (later := await guest.next(YourTurn)).turn == turn.turn:
            pass
        assert later.events[0] == {"type": "moved", "seat": 0, "move": turn.legal[1]}
        assert not any(isinstance(notice, TablesListed) for notice in guest.heard)
        await hall.ask(CloseTable(table=turn.setup.table))


async def test_garbage_gets_an_error_and_ejects_only_when_it_names_the_open_turn(hall):
    name, url = await hall.account()
    async with Guest(url) as guest:
        turn = await first_turn(hall, name, guest)
        garbage = {
            "not json": "malformed",
            '{"version":1,"messages":[' + "[" * 50_000: "malformed",
            body(version=2): "bad-version",
            body({"type": "dance"}): "malformed",
            body("x" * (1 << 20)): "too-large",
        }
        for payload, code in garbage.items():
            publish(url, turn.answer_to, payload, user_id=name)
            assert (await guest.next(Error)).code == code
        assert not any(isinstance(notice, YouWereEjected) for notice in guest.heard)
        play = {"type": "play", "game_id": turn.game_id, "turn": turn.turn, "move": 7}
        publish(url, turn.answer_to, body(play), user_id=name)
        assert (await guest.next(YouWereEjected)).contract == "malformed"


async def test_bad_properties_and_bad_items_spoil_nothing_else(hall, monkeypatch):
    monkeypatch.setattr(pika.data, "_MAX_FIELD_NESTING_DEPTH", 1000)
    name, url = await hall.account()
    nested = {}
    for _ in range(370):
        nested = {"deeper": nested}
    complaints = hall.log("tables").count("trying again")
    async with Guest(url) as guest:
        for properties in [
            {"timestamp": 1_700_000_000 * 10**9},
            {"content_type": b"\xff\xfe"},
            {"headers": nested},
            {"delivery_mode": 7},
            {"reply_to": "amq.rabbitmq.reply-to.AAAA.AAAA"},
        ]:
            with suppress(ChannelClosedByBroker):  # some releases refuse some of these themselves
                publish(url, "tables", body(7), user_id=name, **properties)
        publish(url, "tables", body(7, {"type": "list_tables", "id": "last"}), user_id=name)
        assert (await guest.next(TablesListed)).id == "last"
    assert hall.log("tables").count("trying again") == complaints


async def test_only_an_operator_keeps_accounts(hall):
    async with Client((await hall.account())[1]) as client:
        with pytest.raises(ParlourError, match="only an operator"):
            await client.request(AddAccount(name="friend", password="x" * 16), Done)


def test_a_removed_account_cannot_connect_and_a_name_is_taken_in_any_case(hall):
    url = hall.shell.run("account", "add", "Émile").stdout.strip()
    assert "taken" in hall.shell.refusal("account", "add", "fresh", "émile")
    names = hall.shell.run("account", "list").stdout.splitlines()
    assert "Émile" in names
    assert "fresh" not in names
    hall.shell.run("account", "remove", "émile")
    with pytest.raises(ProbableAuthenticationError):
        connect(url)
    assert "refuses this name or password" in hall.shell.refusal("table", "list", "--url", url)
