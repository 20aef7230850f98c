"""`python -m parlour_dominoes.fit` makes the weights of `search` again."""

from pathlib import Path
from typing import Final

from parlour.kernel.fitting import Practice, fitted, save
from parlour_dominoes.kernel.compiled import CompiledGuillotine
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.options import DominoesOptions, GuillotineOptions

PRACTICE: Final = (
    Practice(CompiledGuillotine(PLAYERS, GuillotineOptions()), 15),
    Practice(CompiledGuillotine(PLAYERS, GuillotineOptions()), 6, of_worth=True),
    Practice(CompiledGuillotine(PLAYERS, DominoesOptions(deals=1)), 330),
    Practice(CompiledGuillotine(PLAYERS, DominoesOptions(deals=1, ace_run=False)), 40),
)
STEPS: Final = 16_000
RATE: Final = 0.007

if __name__ == "__main__":
    save(fitted(PRACTICE, STEPS, RATE), Path(__file__).with_name("kernel"))
