"""The steps of a marking, which are the same on this machine and on a hall. No I/O.

The references play first. If the scheme asks for a precision, a trial finds the number of deals.
Only a scheme that can tell its references apart goes on to the students' bots.
"""

import secrets
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from math import ceil
from typing import Any, Final

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._embedded.table import referee_game
from parlour._house.version import HOUSE_VERSION
from parlour._protocol.names import house_player, is_player
from parlour._referee.blocks import Block, Conditions
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._text import plural, printable
from parlour.messages.arena import Amendment, Terms
from parlour.messages.marks import Scheme
from parlour_arena.schedule.terms import checked
from parlour_course.marks.plan import Marking
from parlour_course.marks.playing import BlockResult
from parlour_course.marks.scheme import references, scheme_fault

BLOCK_MOVES: Final = 3000
"""About how many moves a bot makes in one block. Starting its process is paid once for them all."""
MAX_BLOCK_DEALS: Final = 250
NEW_SCHEME: Final = (
    "The file's [marks] are not the scheme that was in use, and replace it, so marks may change. "
    "Those that are published stay as they are until the next --publish."
)
SEED_WAS_SHOWN: Final = "The deals of this seed have been shown before, so every bot gets others."


def planned(
    old: Marking | None,
    marking_id: str,
    terms: Terms,
    scheme: Scheme,
    seed: str | None,
    limits: dict[str, Any] | None,
) -> Marking:
    """Return a marking that is about to begin, or `old` with these terms. Enter its bots next."""
    conditions = Conditions(
        game=terms.game,
        players=terms.players,
        options=terms.options,
        opponent=terms.field,
        house_version=HOUSE_VERSION,
        time=terms.time,
        limits=limits,
        block_deals=_block_deals(terms),
    )
    marking = old or Marking(
        id=marking_id,
        terms=terms,
        scheme=scheme,
        seed=str(secrets.randbits(128)),
        opened=datetime.now(UTC),
        release="",
        conditions=[],
    )
    if not marking.conditions or _encoded(marking.conditions[-1]) != _encoded(conditions):
        marking.conditions.append(conditions)
    has_new_scheme = marking.scheme != scheme
    marking.terms, marking.scheme, marking.release = terms, scheme, version("parlour")
    marking.seed = marking.seed if seed is None else seed
    marking.bots = {each.name: each.player for each in terms.entrants if not is_player(each.player)}
    marking.current, marking.hand_ins = {}, {}
    reopen(marking)
    if has_new_scheme:
        marking.notes.append(NEW_SCHEME)
    return marking


def _block_deals(terms: Terms) -> int:
    """Return the number of deals in a block. It follows from the game and its options alone."""
    spec = GameSpec(
        id="length",
        game=terms.game,
        options=terms.options,
        seating=Seating([Attendee(house_player("random"))] * terms.players),
        secret="length",
        started=datetime.now(UTC),
    )
    moves = referee_game(spec, []).moves / terms.players
    return max(1, min(MAX_BLOCK_DEALS, round(BLOCK_MOVES / max(1, moves))))


def _encoded(conditions: Conditions) -> bytes:
    return msgspec.json.encode(conditions, order="sorted")


def reopen(marking: Marking) -> None:
    marking.state, marking.stage, marking.notes, marking.problem = "waiting", "trial", [], ""


def finish_stage(marking: Marking, results: Mapping[str, BlockResult], done: set[str]) -> None:
    """Go on, now that the stage's blocks are `done`. `results` has those of its references."""
    from parlour_arena.marking.results import Results  # an idle hall need not load SciPy

    found = Results(marking, results)
    try:
        for name in set(references(marking.scheme)) - marking.bots.keys():
            raise scheme_fault(f"the reference '{printable(name)}' has no bot that counts")
        if marking.stage == "trial" and marking.scheme.precision:
            marking.terms = checked(replace(marking.terms, deals=found.deals_for_precision()))
            precision, deals = marking.scheme.precision, plural(marking.terms.deals, "deal")
            marking.notes.append(f"Marks within about ± {precision:g} take {deals}.")
        elif marking.stage == "references":
            found.require_references_apart()
    except ParlourError as error:
        marking.state, marking.problem = "cancelled", error.message
        return
    if marking.stage == "entrants":
        marking.state = "done"
        marking.first = dict(marking.current) if marking.first is None else marking.first
    else:
        marking.stage = "references" if marking.stage == "trial" else "entrants"
    if marking.stage == "references" and 0 not in marking.deal_lists:
        marking.notes.append(SEED_WAS_SHOWN)
    if marking.stage == "entrants" and marking.state != "done":
        _note_time(marking, results, [block for _, block in marking.missing_blocks(done).values()])


def _note_time(marking: Marking, results: Mapping[str, BlockResult], missing: list[Block]) -> None:
    """Say how long the class will take, from the time that the references took."""
    games, played = sum(block.count for block in missing), results.values()
    if not games:
        if marking.current:
            marking.notes.append("Every bot has been measured, so no game is played again.")
        return
    note = f"{plural(games, 'game')} are to be played"
    if played:
        each = sum(block.seconds for block in played) / sum(len(block.games) for block in played)
        time = timedelta(seconds=ceil(each * games))
        note += f": about {time} on one core, if the bots are as quick as the references"
    marking.notes.append(f"{note}.")


def void(marking: Marking, typed: str, reason: str) -> None:
    """Have a game's deal count for nobody who was measured on the same list."""
    game_id = typed.strip().lower()
    if marking.find_game(game_id) is None:
        message = f"{marking.terms.name} has no game '{printable(typed, 70)}'"
        raise ParlourError(ErrorCode.UNKNOWN_RECORD, message)
    if all(each.game_id != game_id for each in marking.amendments):
        marking.amendments.append(Amendment(time=datetime.now(UTC), reason=reason, game_id=game_id))
