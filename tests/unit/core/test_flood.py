from parlour._protocol.names import OPERATOR
from parlour._service.flood import BAN_SECONDS, BURST_MESSAGES, MESSAGES_PER_SECOND, FloodMeter


def test_a_steady_rate_within_the_limit_is_never_a_flood():
    meter = FloodMeter()
    for second in range(1000):
        meter.charge("ann", second, MESSAGES_PER_SECOND)
    assert not meter.flooders


def test_a_flooder_is_reported_and_goes_unread_for_a_while():
    meter = FloodMeter()
    for sender in ("ann", OPERATOR):
        meter.charge(sender, 0, BURST_MESSAGES + 1)
    assert meter.flooders == {"ann"}
    assert [meter.is_banned("ann", now) for now in (1, BAN_SECONDS + 1)] == [True, False]
    assert not meter.is_banned("bob", 1)
