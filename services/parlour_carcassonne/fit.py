"""`python -m parlour_carcassonne.fit` makes the weights of `search` again."""

from pathlib import Path
from typing import Final

from parlour.kernel.fitting import Practice, fitted, save
from parlour_carcassonne.kernel.compiled import CompiledCarcassonne
from parlour_carcassonne.rules.options import CarcassonneOptions

PRACTICE: Final = (
    Practice(CompiledCarcassonne(2, CarcassonneOptions()), 12, of_worth=True),
    Practice(CompiledCarcassonne(3, CarcassonneOptions(farmers=False)), 1, of_worth=True),
    Practice(CompiledCarcassonne(4, CarcassonneOptions()), 1, of_worth=True),
    Practice(CompiledCarcassonne(2, CarcassonneOptions()), 2),
)
STEPS: Final = 14_000
RATE: Final = 0.006

if __name__ == "__main__":
    save(fitted(PRACTICE, STEPS, RATE), Path(__file__).with_name("kernel"))
