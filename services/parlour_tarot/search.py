"""The `search` house bot."""

from typing import Final

from parlour._appraisal import Searcher
from parlour_tarot import first_release

search: Final = Searcher(first_release.appraise, first_release.BUDGET)
