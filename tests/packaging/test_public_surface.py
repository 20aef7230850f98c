"""What a program may rely on is deliberate: a name joins this list, and never leaves it."""

from importlib import import_module

import pytest

PUBLIC = {
    "parlour": """
        CHANCE OVER Amount Bot Breach Ejected Ejection Event Game IllegalMove Legal Luck Moved
        Options ParlourError Pick Record Result Score State Turn View best_move deal_out
        find_game game_names play_out random_move read_records verify
    """,
    "parlour.client": "Client",
    "parlour_dominoes": "DOMINOES GUILLOTINE DealScored Dealt GuillotineView TrickWon WentOut",
}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_public_names_are_exactly_these(name):
    module = import_module(name)
    assert sorted(module.__all__) == sorted(PUBLIC[name].split())
    assert all(hasattr(module, each) for each in module.__all__)
