"""Damaged requests, sent to the tests' own hall, harm no service."""

from random import Random

from parlour.client import Client
from parlour.messages.tables import CreateTable, ListTables, TableFound, TablesListed
from tests.fuzz.mutating import mutate_json
from tests.support.plain import body, connect, properties

SERVICES = ("tables", "poker", "arena", "runner")


def requests(table, name):
    time = {"move": 1, "bank": 1, "startup": 1}
    create = {"type": "create_table", "private": True, "auto_start": False, "time": time}
    yield "tables", create | {"game": "tarot", "players": 5, "options": {"deals": 1, "taker": 1}}
    yield "tables", create | {"game": "holdem", "options": {"big_blind": 2}, "reserved": [name]}
    yield "tables", {"type": "set_seat", "table": table, "seat": 1, "kind": "bot", "name": "random"}
    yield "tables", {"type": "say", "table": table, "text": "hello"}
    yield "tables", {"type": "list_tables", "game": "tarot", "after": "1:a", "limit": 5}
    yield "tables", {"type": "list_records", "player": name, "after": "1:a"}
    yield "tables", {"type": "get_leaderboard", "game": "tarot", "offset": 1}
    yield "tables", {"type": "get_stats", "game": "tarot", "players": [name]}
    yield "tables", {"type": "sync", "game_id": f"{table}-1", "since": 1}
    yield "arena", {"type": "get_standings", "tournament": "abc"}
    yield "arena", {"type": "get_marks", "tournament": "abc"}
    yield "runner", {"type": "upload_part", "upload": "a", "number": 0, "data": "UEsFBg=="}
    yield "runner", {"type": "submit", "game": "tarot", "upload": "a", "parts": 1, "owner": name}
    yield "runner", {"type": "download_part", "game": "tarot", "version": 1, "number": 1}
    yield "runner", {"type": "get_hand_ins", "assignment": "tarot", "course": "main"}
    yield "runner", {"type": "list_assignments", "course": "main"}
    yield "runner", {"type": "get_log", "game_id": "trial-tarot-1", "owner": name}
    yield "runner", {"type": "set_teams", "game": "tarot", "teams": {"owls": [name]}}
    yield "runner", {"type": "change_class", "sections": {name: "A"}, "left": [name]}
    yield "poker", {"type": "describe_hands", "hands": ["As Ks Qs Js Ts"]}


async def test_no_damaged_request_fails_a_services_cycle(hall):
    (name, url), rng = await hall.account(), Random(0)
    failures = [hall.log(service).count("a cycle failed") for service in SERVICES]
    async with Client(url) as client:
        create = CreateTable(game="dominoes", private=True, auto_start=False)
        table = (await client.request(create, TableFound)).table.id
        with connect(url) as connection:
            channel = connection.channel()
            channel.confirm_delivery()
            for key, good in requests(table, name):
                damaged = [mutate_json(good, rng) for _ in range(60)]
                channel.basic_publish("parlour.commands", key, body(*damaged), properties(name))
        await client.request(ListTables(), TablesListed, timeout=60)
    hall.shell.run("account", "remove", name)
    assert [hall.log(service).count("a cycle failed") for service in SERVICES] == failures
