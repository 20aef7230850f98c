"""What a marking measures: which bot plays which deals. No I/O.

Each bot plays alone against house bots, on the same deals and in the same seats as every other.
A result is stored under all that it depends on, so marking again plays only what has changed.

A marking has numbered lists of deals, all from one secret seed. Everybody is measured on the first
list, unless it had been shown to anybody before their version came.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from hashlib import blake2b
from typing import Final, Literal

import msgspec

from parlour._protocol.names import is_player
from parlour._referee.blocks import Block, Conditions
from parlour.luck import game_secret
from parlour.messages.arena import Amendment, Entrant, HandIn, Terms, Tournament
from parlour.messages.marks import Scheme
from parlour_course.marks.scheme import references

TRIAL_LIST: Final = -1
"""The list on which the references play to find how many deals a precision takes."""
TRIAL_DEALS: Final = 400

_GAME_ID: Final = re.compile(r"([0-9a-f]{8})-([1-9]\d{0,5})-([1-9]\d{0,5})")


def first_unseen_list(could_know: Callable[[int], bool]) -> int:
    """`could_know` says whether a bot's author could know the list of deals with that number."""
    return next(number for number in itertools.count() if not could_know(number))


class Run(msgspec.Struct, frozen=True, omit_defaults=True):
    """One entrant's bot on one list of deals."""

    entrant: Entrant
    bot: str
    deal_list: int
    conditions: int
    """The number of its conditions, among the marking's."""
    secret: str
    """The secret of that list."""
    key: str
    """A hash of the bot, the secret and the conditions."""


class Marking(msgspec.Struct, kw_only=True):
    id: str
    terms: Terms
    scheme: Scheme
    seed: str
    opened: datetime
    release: str
    conditions: list[Conditions]
    """The last are the present ones. The earlier ones are kept for the runs that had them."""
    state: Literal["waiting", "playing", "paused", "done", "cancelled"] = "waiting"
    stage: Literal["trial", "references", "entrants"] = "trial"
    runs: list[Run] = []
    """This only grows, since a game's id has the number of its run."""
    bots: dict[str, str] = {}
    """The bot of each entrant that has one, by the entrant's name."""
    current: dict[str, int] = {}
    """The run that counts for each entrant, other than the references."""
    first: dict[str, int] | None = None
    """`current` as it was when the marking first ended."""
    published: dict[str, int] = {}
    """`current` as it was when the marks were last published."""
    hand_ins: dict[str, HandIn] = {}
    unsettled: list[str] = []
    """The entrants whose hand-ins have yet to be looked up."""
    amendments: list[Amendment] = []
    notes: list[str] = []
    problem: str = ""
    """Why the trial refused the scheme."""
    course_id: str = ""
    assignment_id: str = ""
    teams: tuple[str, ...] = ()
    is_published: bool = False
    format: int = 1

    @property
    def has_ended(self) -> bool:
        return self.state in ("done", "cancelled")

    @property
    def references(self) -> list[Entrant]:
        """The entrants that are measured on every list in use, and get no mark."""
        named = references(self.scheme)
        return [
            each
            for each in self.terms.entrants
            if (each.name in named or not is_player(each.player)) and each.name in self.bots
        ]

    @property
    def deal_lists(self) -> list[int]:
        return sorted({self.runs[number].deal_list for number in self.current.values()} or {0})

    def secret(self, deal_list: int) -> str:
        return game_secret(f"{self.seed}/marks", deal_list)

    def fingerprint(self, deal_list: int) -> str:
        """Return a name for a list that is the same in every marking, and gives no deal away."""
        return blake2b(self.secret(deal_list).encode(), digest_size=16).hexdigest()

    def enter(self, entrant: Entrant, bot: str | None, deal_list: int) -> None:
        """Say which bot plays for an entrant now, or with None that it has no bot."""
        self.bots.pop(entrant.name, None)
        self.current.pop(entrant.name, None)
        if bot is not None:
            self.bots[entrant.name] = bot
            if entrant.name not in references(self.scheme) and is_player(entrant.player):
                self.current[entrant.name] = self.run_of(entrant, deal_list)

    def run_of(self, entrant: Entrant, deal_list: int) -> int:
        """Return the number of the run of an entrant's present bot. A new run is added."""
        bot, number = self.bots[entrant.name], len(self.conditions) - 1
        basis = self.conditions[number], bot, (secret := self.secret(deal_list))
        key = blake2b(msgspec.json.encode(basis, order="sorted"), digest_size=12).hexdigest()
        for at, run in enumerate(self.runs):
            if run.key == key and run.entrant == entrant:
                return at
        self.runs.append(Run(entrant, bot, deal_list, number, secret, key))
        return len(self.runs) - 1

    def reference_runs(self, deal_list: int) -> list[int]:
        return [self.run_of(entrant, deal_list) for entrant in self.references]

    def runs_of_stage(self) -> list[int]:
        """Return the runs that must be complete before the marking can go on."""
        if self.stage == "trial":
            return self.reference_runs(TRIAL_LIST) if self.scheme.precision else []
        return (
            self.counted_runs()
            if self.stage == "entrants"
            else self._references_on(self.deal_lists)
        )

    def counted_runs(self) -> list[int]:
        return [*self._references_on(self.deal_lists), *self.current.values()]

    def readable_runs(self) -> list[int]:
        """Return the runs that count, and those that counted when the marking first ended."""
        first = list((self.first or {}).values())
        lists = {self.runs[number].deal_list for number in first}
        return [*self.counted_runs(), *first, *self._references_on(lists or {0})]

    def _references_on(self, deal_lists: Iterable[int]) -> list[int]:
        return [number for each in deal_lists for number in self.reference_runs(each)]

    def block_keys(self, runs: Iterable[int]) -> list[str]:
        return list({block.key: None for number in runs for block in self.blocks(number)})

    def blocks(self, number: int) -> Iterator[Block]:
        run = self.runs[number]
        deals = TRIAL_DEALS if run.deal_list == TRIAL_LIST else self.terms.deals
        conditions, secret = self.conditions[run.conditions], run.secret
        for first in range(0, deals, conditions.block_deals):
            count = min(conditions.block_deals, deals - first)
            key = f"{run.key}-{first}-{count}"
            yield Block(
                key=key, conditions=conditions, bot=run.bot, secret=secret, first=first, count=count
            )

    def missing_blocks(self, done: set[str]) -> dict[str, tuple[Run, Block]]:
        """Return the blocks of this stage that have no result. Equal bots share theirs."""
        return {
            block.key: (self.runs[number], block)
            for number in self.runs_of_stage()
            for block in self.blocks(number)
            if block.key not in done
        }

    def game_id(self, number: int, deal: int) -> str:
        return f"{self.id}-{deal + 1}-{number + 1}"

    def find_game(self, game_id: str) -> tuple[int, int] | None:
        """Return the run and the deal of one of this marking's games."""
        found = _GAME_ID.fullmatch(game_id)
        if not found or found[1] != self.id:
            return None
        number, deal = int(found[3]) - 1, int(found[2]) - 1
        is_known = number < len(self.runs) and self.runs[number].deal_list != TRIAL_LIST
        return (number, deal) if is_known and deal < self.terms.deals else None

    def public(self, done: set[str]) -> Tournament:
        """`done` has the keys of the blocks that have a result. It is not read once all have."""
        runs = [] if self.state == "waiting" else self.runs_of_stage()
        games = played = len(runs) * self.terms.deals
        if self.state != "done":
            blocks = [block for number in runs for block in self.blocks(number)]
            games = sum(block.count for block in blocks)
            played = sum(block.count for block in blocks if block.key in done)
        return Tournament(
            id=self.id,
            terms=self.terms,
            opened=self.opened,
            state=self.state,
            games=games,
            played=played,
            hand_ins=self.hand_ins,
            has_marks=self.is_published,
            notes=self.notes,
            problem=self.problem,
        )
