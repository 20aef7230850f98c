"""A stored tournament must not go on against house bots that now play differently."""

from parlour import ErrorCode, ParlourError, find_game
from parlour._house.bots import house_bots
from parlour._house.version import HOUSE_VERSION, LAST_CHANGED_IN
from parlour._protocol.names import house_bot_of
from parlour.messages.arena import Terms


def changed_house_bots(terms: Terms, version: int) -> list[str]:
    """The tournament's house bots that have changed, or have been removed, since `version`."""
    if version == HOUSE_VERSION:
        return []
    players = (terms.field, *(entrant.player for entrant in terms.entrants))
    names = {bot.partition("?")[0] for bot in map(house_bot_of, players) if bot}
    existing = house_bots(find_game(terms.game))
    return sorted(
        name for name in names if name not in existing or LAST_CHANGED_IN.get(name, 0) > version
    )


def require_same_house_bots(terms: Terms, version: int) -> None:
    if changed := changed_house_bots(terms, version):
        raise ParlourError(
            ErrorCode.CHANGED,
            f"{terms.name} began against an earlier version of {' and '.join(changed)}, so no "
            "more of its games can be played. Its standings and marks stay. To play again, cancel "
            "it if it is unfinished, and run a new tournament",
        )
