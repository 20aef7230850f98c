"""What this package adds to `parlour game check`."""

from random import Random
from typing import Any, Final

from parlour import Event, Moved
from parlour.testing import Cases
from parlour_dominoes.rules.events import Dealt

MISTAKES: Final = ["pass", "6H", "KH KH", "kh", "10", "Queens"]


def twin(steps: list[Any], viewer: int | None, rng: Random) -> list[Event] | None:
    """Return the steps with an unplayed card swapped between two of the other seats."""
    start = max(index for index, step in enumerate(steps) if isinstance(step, Dealt))
    played = {step.move for step in steps[start:] if isinstance(step, Moved)}
    hands = [list(hand) for hand in steps[start].hands]
    holders = [hand for seat, hand in enumerate(hands) if seat != viewer and set(hand) - played]
    if len(holders) < 2:
        return None
    one, other = rng.sample(holders, 2)
    i, j = (rng.choice([k for k in range(8) if hand[k] not in played]) for hand in (one, other))
    one[i], other[j] = other[j], one[i]
    return [
        *steps[:start],
        Dealt(steps[start].dealer, tuple(map(tuple, hands))),
        *steps[start + 1 :],
    ]


GUILLOTINE: Final = Cases(mistakes=MISTAKES, twin=twin)
DOMINOES: Final = Cases(
    tables=[(4, {"deals": 1}), (4, {"deals": 5}), (4, {"deals": 2, "ace_run": False})],
    mistakes=MISTAKES,
    twin=twin,
)
