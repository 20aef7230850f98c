from parlour._hall.meter import BAN, BURST, RATE, Meter
from parlour._names import OPERATOR


def test_a_steady_rate_within_the_limit_is_never_a_flood():
    meter = Meter()
    for second in range(1000):
        meter.charge("ann", second, RATE)
    assert not meter.flooders


def test_a_flooder_is_reported_and_goes_unread_for_a_while():
    meter = Meter()
    for sender in ("ann", OPERATOR):
        meter.charge(sender, 0, BURST + 1)
    assert meter.flooders == {"ann"}
    assert [meter.is_banned("ann", now) for now in (1, BAN + 1)] == [True, False]
    assert not meter.is_banned("bob", 1)
