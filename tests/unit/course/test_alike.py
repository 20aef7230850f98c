"""Which hand-ins are listed as playing alike."""

from random import Random

from parlour_course.alike import alike_cells, find_alike


def answers(seed):
    return Random(seed).choices("abc", k=200)


def mixed(base, other, count):
    """A bot that makes the other's move in the first `count` positions."""
    return [*other[:count], *base[count:]]


STARTER, HOUSE = answers("starter"), answers("house")


def listed(hand_ins, **digests):
    files = {name: name for name in hand_ins} | digests
    return find_alike(hand_ins, files, {"heuristic": HOUSE}, [STARTER])


def pairs(found):
    return [(each.group, each.name, each.other) for each in found]


def test_a_copy_with_a_few_changes_is_listed_with_how_often_it_agrees():
    found = listed({"ann": answers(1), "bo": answers(2), "cy": mixed(answers(1), "z" * 8, 8)})
    assert pairs(found) == [(1, "ann", "cy"), (1, "cy", "ann")]
    assert alike_cells(found)[1][0] == ["1", "ann", "cy", "192 of 200", ""]


def test_a_house_bot_is_named():
    [found] = listed({"ann": HOUSE, "bo": answers(2)})
    assert (found.name, found.other, found.is_house_bot) == ("ann", "heuristic", True)


def test_the_same_files_are_listed_even_if_they_play_differently():
    found = listed({"ann": answers(1), "bo": answers(2)}, bo="ann")
    assert [each.has_same_files for each in found] == [True, True]


def test_what_plays_like_the_starter_is_left_out():
    assert listed({"ann": STARTER, "bo": mixed(STARTER, answers(1), 10)}, bo="ann") == []


def test_bots_that_share_only_the_starters_moves_are_not_alike():
    ann, bo = ["x"] * 25 + STARTER[25:], ["x"] * 10 + ["y"] * 15 + STARTER[25:]
    assert listed({"ann": ann, "bo": bo}) == []


def test_bots_that_fail_in_the_same_positions_are_not_alike():
    assert listed({"ann": [None] * 200, "bo": [None] * 200}) == []


def test_nobody_is_listed_in_a_large_class_of_unrelated_bots():
    assert listed({str(number): answers(number) for number in range(500)}) == []
