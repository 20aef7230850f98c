"""What this package adds to `parlour game check`."""

from typing import Final

from parlour.testing import Cases

TABLES: Final[list[tuple[int, dict[str, object]]]] = [(2, {}), (5, {}), (3, {"farmers": False})]
MISTAKES: Final = [
    *("pass", "tile 0 0 0", "tile 0 1", "tile 0 1 45", "tile 00 1 0", "tile -0 1 0"),
    *("tile 256 0 0", "follower ", "follower cloister", "follower field:NNW", "city:N"),
]

CASES: Final = Cases(tables=TABLES, mistakes=MISTAKES)
