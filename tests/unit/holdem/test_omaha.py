"""What sets pot-limit Omaha apart. The rest of its rules are tested as hold'em's."""

from random import Random

import pytest
from msgspec.structs import replace

from parlour import Amount, IllegalMove, ParlourError, verify
from parlour_poker.holdem import HOLDEM, OMAHA, PotWon, Ranked, phh
from tests.unit.holdem.notation import Felt, play_patiently, random_table, record_of

HOLES = "AhKcQdJd 9s9c3d2c 7c6c5d4d"
BOARD = "2h 5h 8h 9h Kh"


def felt(stacks=(200, 200, 200), **options):
    return Felt(list(stacks), HOLES, BOARD, game=OMAHA, **options)


@pytest.mark.parametrize(
    ("options", "moves", "least", "most"),
    [
        ({}, "", 4, 7),
        ({}, "raise 7", 12, 23),
        ({}, "raise 7, raise 23", 39, 76),
        ({}, "call, call", 4, 8),
        ({}, "call, call, check", 2, 6),
        ({}, "call, call, check, raise 6", 12, 24),
        ({"ante": 1}, "", 4, 10),
        ({"big_blind_ante": 2}, "", 4, 9),
        ({"stacks": (200, 200, 5)}, "", 4, 5),
        ({"stacks": (200, 200, 3)}, "", 3, 3),
    ],
)
def test_a_raise_is_by_at_most_the_pot_after_a_call(options, moves, least, most):
    table = felt(**options).play(moves) if moves else felt(**options)
    assert table.state.legal()[-1] == Amount("raise", least, most)


@pytest.mark.parametrize(
    ("stack", "amount", "code", "most"),
    [
        (200, 8, "raise-too-large", 7),
        (200, 900, "raise-too-large", 7),
        (6, 7, "not-enough-chips", 6),
    ],
)
def test_a_greater_raise_is_refused_with_the_most(stack, amount, code, most):
    with pytest.raises(IllegalMove, match=f"to {most} at most") as refusal:
        felt((200, 200, stack)).play(f"raise {amount}")
    assert refusal.value.code == code


def test_one_heart_makes_no_flush():
    table = felt().play("call, call").check_down()
    assert table.all(PotWon) == [PotWon(0, (2,), (6,))]
    assert table.all(Ranked)[0] == Ranked(
        0, ("Kc", "Kh", "Ah", "9h", "8h"), "Pair of Kings, Ace, Nine, Eight"
    )
    assert table.all(Ranked)[2].description == "Nine-high Straight"


def test_a_seat_sees_its_four_cards_and_four_backs():
    view = felt().view(1)
    assert (view.hand, view.hole_size) == (["9s", "9c", "3d", "2c"], 4)
    assert view.render().count("?? ?? ?? ??") == 2


@pytest.mark.parametrize(
    ("game", "sizes"),
    [(OMAHA, (2, 2)), (OMAHA, (3, 5)), (HOLDEM, (1, 3)), (HOLDEM, (4, 4)), (HOLDEM, (0, 2))],
)
def test_a_deal_of_the_wrong_size_is_refused(game, sizes):
    state = game.new(2)
    holes = tuple(
        tuple(rank + suit for rank in "AKQJT"[:size])
        for suit, size in zip("hs", sizes, strict=True)
    )
    with pytest.raises(IllegalMove, match="of the 52 cards to each seat"):
        state.resolve(replace(state.draw(Random), holes=holes))


@pytest.mark.parametrize("game", [HOLDEM, OMAHA], ids=lambda game: game.name)
def test_only_a_players_copy_may_leave_out_cards(game):
    state = game.new(3, hands=3, carry=True, stack=[200, 200, 1])
    record = record_of(state, play_patiently(state, Random(3)))
    verify(record)
    verify(copy := record.copy_for(None))
    with pytest.raises(ParlourError, match=r"event \d+ leaves out cards.*withheld"):
        verify(replace(copy, withheld=False))


HISTORY = phh.History(
    variant="PO",
    antes=[0, 0],
    blinds_or_straddles=[1, 2],
    min_bet=2,
    starting_stacks=[50, 50],
    actions=[
        *("d dh p1 AhKcQdJd", "d dh p2 ????????", "p2 cbr 6", "p1 cc", "d db 2h5h8h", "p1 cbr 12"),
        *("p2 cbr 44", "p1 cc", "p2 sm 9s9c3d2c", "p1 sm -", "d db 9h", "d db Kh"),
    ],
)


def read_back(history, tmp_path):
    (tmp_path / "hand.phh").write_text(history.to_toml())
    return phh.read_histories(tmp_path / "hand.phh")[0]


def test_a_history_of_omaha_is_played_by_its_rules(tmp_path):
    assert phh.check(read_back(HISTORY, tmp_path)).stacks == [0, 100]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("p2 cbr 6", "p2 cbr 7", "to 6 at most. .raise-too-large"),
        ("d dh p1 AhKcQdJd", "d dh p1 AhKc", "first dealt four cards"),
        ("d dh p1 AhKcQdJd", "d dh p1 AhKcQdJdTd", "is dealt four cards"),
        ("p1 sm -", "p1 sm AhKcQdTd", "card-not-held"),
    ],
)
def test_a_fault_in_a_history_of_omaha_is_named(tmp_path, old, new, complaint):
    actions = [new if action == old else action for action in HISTORY.actions]
    with pytest.raises(ParlourError, match=complaint):
        phh.check(read_back(replace(HISTORY, actions=actions), tmp_path))


def test_a_deck_serves_eleven_players_of_omaha(tmp_path):
    with pytest.raises(ParlourError, match="2 to 11 starting_stacks"):
        phh.check(read_back(replace(HISTORY, starting_stacks=[50] * 12), tmp_path))


def test_exported_hands_are_po_and_check_to_their_stacks():
    for seed in range(30):
        state = random_table(rng := Random(seed), hands=3, game=OMAHA)
        record = record_of(state, play_patiently(state, rng))
        for history in (*phh.export(record), *phh.export(record.copy_for(0))):
            assert history.variant == "PO"
            assert len(history.actions[0].split()[-1]) == 8
            assert phh.check(history).stacks == history.finishing_stacks
