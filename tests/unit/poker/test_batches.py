import ctypes
import sys
import threading
import tracemalloc
from itertools import combinations

import numpy as np
import pytest

from parlour_poker import best5, eval_many

pytestmark = pytest.mark.usefixtures("each_path")


@pytest.mark.parametrize("size", [5, 6, 7])
@pytest.mark.parametrize("rows", [0, 1, 511, 512, 513, 514, 1026, 1500])
def test_a_batch_gives_what_its_hands_give_singly(deal, rows, size):
    hands = deal(rows, size)
    assert eval_many(hands).tolist() == [best5(hand).value for hand in hands.tolist()]


def test_a_batch_may_be_all_flushes():
    hands = np.array(list(combinations(range(2, 52, 4), 7)), np.uint8)
    assert eval_many(hands).tolist() == [best5(hand).value for hand in hands.tolist()]


def test_any_buffer_of_bytes_will_do(deal):
    hands = deal(600, 7)
    values = eval_many(hands)
    for same in (
        hands.astype(np.int8),
        np.asfortranarray(hands),
        hands[:, ::-1],
        np.hstack([hands, hands])[:, 7:],
        memoryview(hands.tobytes()).cast("B", (600, 7)),
        (ctypes.c_ubyte * 7 * 600).from_buffer(hands),
    ):
        assert eval_many(same) == values
    assert eval_many(hands[::-3]) == values[::-3]
    assert eval_many(hands.tobytes(), size=7) == values


@pytest.mark.parametrize("size", [5, 6, 7])
def test_a_repeat_is_found_in_any_two_places_and_any_lane(deal, size):
    sound = deal(1100, size)
    for row in (*range(500, 545), 1099):
        for one, other in combinations(range(size), 2):
            hands = sound.copy()
            hands[row, one] = hands[row, other]
            with pytest.raises(ValueError, match=rf"^row {row}: the card .. is repeated$"):
                eval_many(hands)


def test_every_byte_that_is_no_card_is_named_with_its_row(deal):
    sound = deal(600, 7)
    for byte in range(52, 256):
        hands = sound.copy()
        hands[byte, byte % 7] = hands[byte + 1, 0] = byte
        with pytest.raises(ValueError, match=rf"^row {byte}: unknown card {byte}:"):
            eval_many(hands)


@pytest.mark.parametrize(
    ("hands", "size", "complaint"),
    [
        (np.zeros((3, 4), np.uint8), 0, "5 to 7 cards, not 4"),
        (np.zeros((3, 8), np.uint8), 0, "5 to 7 cards, not 8"),
        (np.zeros((3, 6), np.uint8), 7, "`size` cards, not 6"),
        (np.zeros((3, 7), np.int64), 0, "uint8"),
        (np.zeros((3, 3, 7), np.uint8), 0, "shape"),
        (bytes(7), 0, "size"),
        (bytes(7), -7, "5 to 7 cards, not -7"),
        (bytes(16), 7, "row 2: 7 cards are needed, not 2"),
    ],
)
def test_a_wrong_shape_is_named(hands, size, complaint):
    with pytest.raises(ValueError, match=complaint):
        eval_many(hands, size)


def test_the_hands_are_not_copied(deal):
    hands = np.tile(deal(100, 7), (1000, 1))
    eval_many(hands)
    tracemalloc.start()
    try:
        eval_many(hands)
        assert tracemalloc.get_traced_memory()[1] < hands.nbytes / 2
    finally:
        tracemalloc.stop()


def test_other_threads_run_meanwhile(deal):
    hands = np.tile(deal(100, 7), (1000, 1))
    eval_many(hands)
    gate, ran = threading.Event(), []
    thread = threading.Thread(target=lambda: ran.append(gate.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that the GIL changes hands only when it is given up
    try:
        thread.start()
        gate.set()
        assert any(eval_many(hands) and ran for _ in range(50_000))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
