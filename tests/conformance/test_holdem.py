"""Hands that were played elsewhere, in the PHH format."""

from decimal import Decimal

from parlour_poker.holdem import HOLDEM, phh
from parlour_poker.holdem.phh.history import is_phh
from tests.support.data import each_record


def hands(folder):
    for path in sorted(filter(is_phh, folder.rglob("*"))):
        for number, history in enumerate(phh.read_histories(path), 1):
            yield f"{path.relative_to(folder)}#{number}", history


@each_record("history", "poker/phh", hands)
def test_a_hand_replays_to_its_end_and_its_finishing_stacks(history):
    outcome = phh.check(history)
    assert outcome.stacks is not None
    assert sum(outcome.stacks) == sum(history.starting_stacks)
    for ours, theirs in zip(
        outcome.stacks, history.finishing_stacks or outcome.stacks, strict=True
    ):
        assert abs(ours - theirs) == (Decimal("0.5") if theirs % outcome.chip else 0)
    view = HOLDEM.observe(len(outcome.stacks), HOLDEM.options(hands=1), None)
    for event in outcome.events:
        view.see(event)
    assert [stack * outcome.chip for stack in view.stacks] == outcome.stacks
