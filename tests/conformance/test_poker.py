"""OneJoker's own output for one hand of each of the 7,462 classes."""

import csv
from itertools import groupby
from operator import itemgetter

from parlour_poker import card_name, eval5, hand_description, hand_info
from tests.support.data import each_record


def groups(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(group, list(its)) for group, its in groupby(rows, itemgetter("group"))]


@each_record("rows", "poker/onejoker_7462.tsv", groups)
def test_each_class_of_a_group_is_as_onejoker_has_it(rows):
    for row in rows:
        assert_alike(row)


def assert_alike(row):
    """Its code prints ranks in lower case and suits descending, where its manual does not."""
    shown = row["display"].split()
    info = hand_info(shown[::-1])
    assert eval5(shown) == info.value == int(row["val"])
    assert (info.group, info.nranks) == (int(row["group"]), int(row["nranks"]))
    assert "".join(card_name(4 * rank)[0] for rank in info.ranks) == row["ranks"]
    ranks = [name[0] for name in shown]
    ascending = sorted(shown, key=lambda name: (ranks.index(name[0]), name[1]))
    assert [card_name(card) for card in info.cards] == ascending
    words = row["description"].split()
    capitalised = [it if it in ("of", "and") else it[0].upper() + it[1:] for it in words]
    assert hand_description(info) == " ".join(capitalised)
