"""The frames that the bus reads itself, against pamqp's writing of them."""

from datetime import UTC, datetime
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from pamqp import body, commands, frame, header, heartbeat

from parlour._amqp.frames import FrameReader


def delivery(content, **properties):
    method = commands.Basic.Deliver("tag", 1, False, "", "inbox.ann")
    heading = header.ContentHeader(0, len(content), commands.Basic.Properties(**properties))
    pieces = (body.ContentBody(content[at : at + 7]) for at in range(0, len(content), 7))
    return b"".join(frame.marshal(it, 1) for it in (method, heading, *pieces))


OTHER = frame.marshal(heartbeat.Heartbeat(), 0) + frame.marshal(commands.Basic.CancelOk("tag"), 1)
EVERY_PROPERTY = dict.fromkeys(("content_type", "correlation_id", "message_id", "app_id"), "é") | {
    "headers": {"nested": {"list": [1, 2]}},
    "delivery_mode": 1,
    "priority": 3,
    "timestamp": datetime(2026, 1, 1, tzinfo=UTC),
}
STREAM = b"".join(
    [
        delivery(b"a body in several frames", user_id="Zoë", reply_to="key", **EVERY_PROPERTY),
        OTHER,
        frame.marshal(commands.Connection.Blocked("low on disk"), 0),
        delivery(b"", user_id="ann"),
        delivery(b"no sender"),
        frame.marshal(commands.Connection.Unblocked(), 0),
    ]
)


@given(st.lists(st.integers(0, len(STREAM))))
def test_a_stream_is_read_alike_wherever_it_is_cut(cuts):
    heard, cuts = [], [0, *sorted(cuts), len(STREAM)]
    reader = FrameReader(lambda *message: heard.append(message), heard.append)
    assert b"".join(reader.feed(STREAM[a:b]) for a, b in pairwise(cuts)) == OTHER
    assert heard == [
        ("Zoë", "key", b"a body in several frames"),
        "low on disk",
        ("ann", None, b""),
        (None, None, b"no sender"),
        None,
    ]


def test_what_is_not_amqp_is_passed_on():
    assert FrameReader(print, print).feed(b"HTTP/1.1 400") == b"HTTP/1.1 400"
