"""One game of a marking, with its log, for those who may see it.

Staff may see them all. A student may see one only once its mark has been published.
"""

from typing import NamedTuple

from parlour import Record
from parlour._store.privacy import load_privacy, sees_results
from parlour._store.store import Store
from parlour._store.transaction import Transaction
from parlour_course.audience import Audience
from parlour_course.courses.access import Rank
from parlour_course.marks.playing import named_record
from parlour_course.marks.stored import load_game, load_marking


class MeasuredGame(NamedTuple):
    record: Record
    log: str | None
    """None for anybody but staff and the bot's authors."""


async def measured_game(store: Store, account: str, game_id: str) -> MeasuredGame | None:
    marking = await load_marking(Transaction(store), game_id.partition("-")[0])
    found = marking.find_game(game_id) if marking else None
    if marking is None or found is None:
        return None
    (number, deal), audience = found, await Audience.load(store, account)
    run, rank = marking.runs[number], audience.rank(marking.course_id)
    player, is_staff = run.entrant.player, rank >= Rank.ASSISTANT
    is_own = player in await audience.own_seats(marking.assignment_id)
    is_open = is_own or sees_results(await load_privacy(store), account)
    is_shown = marking.is_published and number in marking.published.values() and is_open
    if not (is_staff or (is_shown and rank > Rank.OUTSIDER)):
        return None
    if (kept := await load_game(store, marking, number, deal)) is None:
        return None
    nickname = (await audience.nicknames(marking.course_id, [player])).get(player)
    record = named_record(kept, game_id, nickname or player)
    if is_staff:
        return MeasuredGame(record, kept.log)
    seat = marking.conditions[run.conditions].seat(deal)
    return MeasuredGame(record.copy_for(seat if is_own else None), kept.log if is_own else None)
