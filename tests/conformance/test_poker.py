"""OneJoker's own output for one hand of each of the 7,462 classes."""

import csv

from parlour_poker import card_name, eval5, hand_description, hand_info
from tests.support.data import each_record


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [(row["val"], row) for row in csv.DictReader(file, delimiter="\t")]


@each_record("row", "poker/onejoker_7462.tsv", rows)
def test_a_class_is_as_onejoker_has_it(row):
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
