import pytest

from parlour import ParlourError
from parlour_ops.stack.layout import Layout
from parlour_ops.stack.options import describe, revise
from parlour_ops.stack.servers import external_servers, servers_to_start

OPEN = {"listen": "0.0.0.0", "public-host": " Hall.Test"}
BROKER = "PARLOUR_BROKER_URL=amqps://parlour.hall:secret@mq.test/"


def test_options_add_up_and_each_can_be_unset():
    layout = revise(Layout(), OPEN | {"scale": ["tarot=2"], "share": True, "keep-days": 1})
    layout = revise(layout, {"scale": ["Holdem=3"], "port": 7000, "listen": None, "only": ()})
    assert describe(layout) == (
        "--scale tarot=2,holdem=3 --listen 0.0.0.0 --public-host hall.test --port 7000 "
        "--share --keep-days 1"
    )
    assert revise(layout, {}) == layout
    fewer = revise(layout, {"scale": ["tarot=1"]}, ["--Listen", "keep_days, port"])
    assert describe(fewer) == "--scale holdem=3"
    assert describe(revise(layout, {}, ["all"])) == "none"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"share": True}, "--share goes with --listen"),
        ({"port": 7000, "web-port": 7000}, "the same port"),
        ({"only": ["chess"]}, "--only takes some of"),
        ({"only": ["tarot"]}, "needs PARLOUR_BROKER_URL, PARLOUR_REDIS_URL"),
        ({"servers": "/no/such.env"}, "cannot read /no/such.env"),
    ],
)
def test_options_that_cannot_work_are_refused(given, cause):
    with pytest.raises(ParlourError, match=cause):
        revise(Layout(), given)


def test_a_servers_file_is_read_as_people_write_it(tmp_path):
    path = tmp_path / "servers.env"
    path.write_text('\ufeff# ours\r\n\r\nexport PARLOUR_REDIS_URL = "redis://:a=b@kv.test/0" \r\n')
    layout = revise(Layout(), {"servers": str(path)})
    assert external_servers(layout).redis_url == "redis://:a=b@kv.test/0"
    assert servers_to_start(layout) == {"rabbitmq"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "NAME=VALUE"),
        ("amqp://parlour.hall:secret@mq.test/", "NAME=VALUE"),
        (BROKER, "needs PARLOUR_ADMIN_URL"),
        (BROKER.replace("parlour.hall", "guest"), "must look like amqp://parlour.hall:"),
        (f"{BROKER}school", "/%2F"),
        ("PARLOUR_REDIS_URL=kv.test:6379", "must look like redis://"),
        ("#" * 70_000, "over 64 KiB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_in_it_is_named_without_its_password(tmp_path, text, cause):
    (tmp_path / "servers.env").write_text(text)
    with pytest.raises(ParlourError, match=cause) as caught:
        revise(Layout(), {"servers": str(tmp_path / "servers.env")})
    assert "secret" not in caught.value.message
