"""The `search` house bot."""

from typing import Final

from parlour._appraisal import Searcher
from parlour_carcassonne import first_release

search: Final = Searcher(first_release.appraise, first_release.SAMPLES)
