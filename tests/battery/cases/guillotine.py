from parlour import Moved
from parlour_dominoes import Dealt

TABLES = [(4, {})]
MISTAKES = ["pass", "6H", "KH KH", "kh", "10", "Queens"]


def twin(steps, viewer, rng):
    """Two other seats exchange a card that neither has played."""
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
