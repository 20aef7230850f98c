import json

import jsonschema
import msgspec
import pytest

from docs.generate.schemas import schemas
from parlour import Moved, ParlourError, find_game
from parlour._amqp.direct_reply import node_of
from parlour._protocol import wire
from parlour._protocol.names import account_name
from parlour._protocol.view_builder import ViewBuilder
from parlour._referee.journal import Attendee, Seating
from parlour.messages.games import News, Setup
from tests.support.games.long_games import played
from tests.support.shell import ROOT
from tests.support.tables import NAMES, answer, begin, finish


def test_long_lists_are_split_within_the_limits_and_keep_their_order():
    messages = [b"%d" % number for number in range(2500)] + [b'"%b"' % (b"x" * 400_000)] * 5
    bodies = list(wire.pack_bodies(messages))
    assert all(len(body) <= wire.MAX_BODY_BYTES for body in bodies)
    assert [bytes(item) for body in bodies for item in wire.unpack_body(body)] == messages


@pytest.mark.parametrize(
    "key", ["inbox.bob", "amq.rabbitmq.reply-to.AAAA.AAAA", "amq.rabbitmq.reply-to.A=A.AAAA"]
)
def test_a_made_up_reply_to_names_no_node(key):
    assert not node_of(key)


def test_a_name_has_one_spelling():
    assert account_name("  Zoe\u0308   O’Neil ") == "Zoë O'Neil"


@pytest.mark.parametrize("name", ["", "-x", "a/b", "a+b", "a\x1b", ".*", "é" * 33, "Parlour.hall"])
def test_names_that_could_mislead_are_refused(name):
    with pytest.raises(ParlourError):
        account_name(name)


def test_a_client_ignores_events_and_options_that_it_does_not_know():
    builder = ViewBuilder(Setup("dominoes", {"later": 1}, NAMES[:4], None, False), 0)
    events = [{"type": "later"}, {"type": "moved", "seat": 1, "move": "KH", "later": 1}]
    assert builder.read(events) == [Moved(1, "KH")]
    assert builder.view.deal == 0


@pytest.mark.parametrize("looks_every", [7, 50, 1000])
def test_a_view_is_the_same_however_seldom_it_is_read(looks_every):
    _, record = played("dominoes", 4, 10)
    game, setup = find_game("dominoes"), Setup("dominoes", {"deals": 10}, NAMES[:4], None, False)
    builder, view = ViewBuilder(setup, 0), game.observe(4, game.read_options(setup.options), 0)
    for number, event in enumerate(game.conceal(it, 0) for it in record.events):
        view.see(event)
        ViewBuilder.follow(builder, News(game_id="", seat=0, first=number, events=[event]))
        if number % looks_every == 0:
            assert builder.view == view
    assert builder.view == view


@pytest.mark.parametrize("file", schemas())
def test_a_schema_has_a_root_that_refuses_other_things(file):
    validator = jsonschema.Draft202012Validator(json.loads(schemas()[file]))
    wrong = [7, {}, {"version": 2, "messages": []}, {"version": 1, "messages": [{"type": "play"}]}]
    assert not any(map(validator.is_valid, wrong))
    assert file == "protocol.json" or validator.is_valid({"type": "moved", "seat": 0, "move": "x"})


def test_real_bodies_match_the_schema():
    validator = jsonschema.Draft202012Validator(json.loads(schemas()["protocol.json"]))
    for line in (ROOT / "tests/samples/format-1/wire.jsonl").read_text("utf-8").splitlines():
        [body] = json.loads(line).values()
        validator.validate(json.loads(body))


def test_real_messages_match_the_schemas():
    def validator(file, root):
        return jsonschema.Draft202012Validator(
            json.loads(schemas()[file]) | {"$ref": f"#/$defs/{root}"}
        )

    notice, view = validator("protocol.json", "notice"), validator("dominoes.json", "view")
    event = validator("dominoes.json", "event")
    seats = [Attendee(name, live=name == "bob", views=True) for name in NAMES[:4]]
    referee = begin(options={"deals": 1}, seating=Seating(seats))
    answer(referee, "pass")
    validator("protocol.json", "record").validate(json.loads(finish(referee).to_json()))
    for _, message in referee.take_messages():
        sent = json.loads(msgspec.json.encode(message))
        notice.validate(sent)
        for each in sent.get("events", []):
            event.validate(each)
        if "view" in sent:
            view.validate(sent["view"])
