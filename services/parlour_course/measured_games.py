"""The games of markings, with their logs, for those who may see them.

Staff may see them all. A student may see one only once its mark has been published.
"""

from typing import NamedTuple

from parlour import Record
from parlour._store.privacy import load_privacy, sees_results
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour_course.audience import Audience
from parlour_course.courses.access import Rank
from parlour_course.marks.plan import Marking
from parlour_course.marks.playing import KeptGame, named_record
from parlour_course.marks.stored import load_games, load_marking


class MeasuredGame(NamedTuple):
    record: Record
    log: str | None
    """None for anybody but staff and the bot's authors."""


class MeasuredGames:
    """Serves one request. It keeps what it has read, since games are often asked for in order."""

    def __init__(self, store: Store, account: str) -> None:
        self._store, self._account = store, account
        self._markings: dict[str, Marking | None] = {}
        self._audience: Audience | None = None
        self._block: tuple[tuple[str, str], list[KeptGame]] = ("", ""), []

    async def find(self, game_id: str) -> MeasuredGame | None:
        marking = await self._marking(game_id.partition("-")[0])
        found = marking.find_game(game_id) if marking else None
        if marking is None or found is None:
            return None
        audience = self._audience = self._audience or await Audience.load(
            self._store, self._account
        )
        (number, deal), rank = found, audience.rank(marking.course_id)
        player, is_staff = marking.runs[number].entrant.player, rank >= Rank.ASSISTANT
        is_own = player in await audience.own_seats(marking.assignment_id)
        if not (
            is_staff or (rank > Rank.OUTSIDER and await self._is_shown(marking, number, is_own))
        ):
            return None
        if (kept := await self._kept(marking, number, deal)) is None:
            return None
        nickname = (await audience.nicknames(marking.course_id, [player])).get(player)
        record = named_record(kept, game_id, nickname or player)
        if is_staff:
            return MeasuredGame(record, kept.log)
        seat = marking.conditions[marking.runs[number].conditions].seat(deal)
        return MeasuredGame(record.copy_for(seat if is_own else None), kept.log if is_own else None)

    async def _marking(self, marking_id: str) -> Marking | None:
        if marking_id not in self._markings:
            self._markings[marking_id] = await load_marking(Transaction(self._store), marking_id)
        return self._markings[marking_id]

    async def _is_shown(self, marking: Marking, number: int, is_own: bool) -> bool:
        is_open = is_own or sees_results(await load_privacy(self._store), self._account)
        return marking.is_published and number in marking.published.values() and is_open

    async def _kept(self, marking: Marking, number: int, deal: int) -> KeptGame | None:
        block = next(each for each in marking.blocks(number) if deal < each.first + each.count)
        if self._block[0] != (place := (marking.id, block.key)):
            self._block = place, await load_games(self._store, *place)
        games = self._block[1]
        return games[deal - block.first] if games else None
