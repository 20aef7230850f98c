"""`python -m parlour_tarot.fit` makes the weights of `search` again."""

from pathlib import Path
from typing import Final

from parlour.kernel.fitting import Practice, fitted, save
from parlour_tarot.kernel.compiled import CompiledTarot
from parlour_tarot.rules.options import TarotOptions

PRACTICE: Final = (
    Practice(CompiledTarot(3, TarotOptions(deals=1)), 9),
    Practice(CompiledTarot(4, TarotOptions(deals=1)), 28),
    Practice(CompiledTarot(5, TarotOptions(deals=1)), 12),
    Practice(CompiledTarot(5, TarotOptions(deals=1, with_call=False)), 3),
)
STEPS: Final = 18_000
RATE: Final = 0.007

if __name__ == "__main__":
    save(fitted(PRACTICE, STEPS, RATE), Path(__file__).with_name("kernel"))
