"""Which games begin next, in either shell. It is given the time, and does no I/O."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Final, Self

import msgspec

from parlour._house.version import HOUSE_VERSION
from parlour._protocol.violations import TIMEOUT
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour.luck import game_secret
from parlour.messages.arena import ARENA, Entrant, Provenance, Terms
from parlour_arena.schedule.house_version import require_same_house_bots
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.seating import Schedule

MAX_DEALS_AHEAD: Final = 16
"""How many deals the other tables may get ahead of a slow one, beyond those in play."""
TIMEOUTS_BEFORE_REST: Final = 3
REST_SECONDS: Final = 60.0
"""How long an entrant sits out after that many timeouts in a row. It doubles each time."""


def game_id(tournament_id: str, deal: int, table: int) -> str:
    return f"{tournament_id}-{deal + 1}-{table + 1}"


class TimeoutStreak(msgspec.Struct):
    """The timeouts in a row of an entrant whose last game ended in one."""

    timeouts: int = 0
    rests: int = 0
    rests_until: float = 0.0


class Scheduler(msgspec.Struct):
    id: str
    terms: Terms
    schedule: Schedule
    is_seeded: bool
    deals: int
    """The number of deals: that of the terms, unless the tournament was cut short."""
    drawn: int = 0
    """The number of deals whose tables have been worked out."""
    begun: int = 0
    """The number of deals up to the last one of which a game has begun."""
    played: int = 0
    waiting: list[Fixture] = []
    playing: dict[str, Fixture] = {}
    laggards: dict[int, TimeoutStreak] = {}
    provenance: Provenance | None = None
    chosen_games: int | None = None
    """The number of games of a rerun, which plays only some tables of each deal."""
    house_edition: int = 1
    """The `HOUSE_VERSION` with which it began."""

    @classmethod
    def create(
        cls,
        tournament_id: str,
        terms: Terms,
        seed: str | None,
        hashes: Mapping[str, str] | None = None,
    ) -> Self:
        """If `seed` is None, make a secret one and keep it, so that the result can be repeated."""
        used = str(secrets.randbits(128)) if seed is None else seed
        provenance = Provenance(
            release=version("parlour"),
            seed=used,
            hashes=dict(hashes or {}),
            house_edition=HOUSE_VERSION,
        )
        schedule = Schedule.of(terms, game_secret(used))
        scheduler = cls(tournament_id, terms, schedule, seed is not None, terms.deals)
        scheduler.provenance, scheduler.house_edition = provenance, HOUSE_VERSION
        return scheduler

    def rerun(self, rerun_id: str, entrants: list[Entrant], number: int, deals: int) -> Self:
        """Return a scheduler that plays the games of entrant `number` again.

        A late entrant takes the place of a different one on each deal.
        """
        require_same_house_bots(self.terms, self.house_edition)
        fixtures = []
        for deal in range(deals):
            place = number if number < self.schedule.entrants else deal % self.schedule.entrants
            for game in self._draw(deal):
                if place in game.seats:
                    seats = tuple(number if who == place else who for who in game.seats)
                    fixtures.append(Fixture(deal, game.table, seats))
        terms = msgspec.structs.replace(self.terms, entrants=entrants, stop_after=None)
        # The deals are known by now, so the games count as chosen.
        rerun = type(self)(rerun_id, terms, self.schedule, True, deals, deals, waiting=fixtures)
        rerun.chosen_games, rerun.house_edition = len(fixtures), self.house_edition
        return rerun

    @property
    def games(self) -> int:
        return self.chosen_games or self.deals * self.schedule.games_per_deal

    @property
    def is_done(self) -> bool:
        return self.drawn >= self.deals and not self.waiting and not self.playing

    @property
    def open_deals(self) -> set[int]:
        """The deals that have been drawn, and that some table has yet to finish."""
        return {fixture.deal for fixture in (*self.waiting, *self.playing.values())}

    def begin(
        self,
        now: float,
        room: int,
        at_once: int,
        absent: Set[int] = frozenset(),
        awaited: Set[int] = frozenset(),
    ) -> list[Fixture]:
        """Return the games to start now, so that `room` are in play.

        No entrant gets more than `at_once` games. The `absent` entrants forfeit theirs, and the
        games of the `awaited` are put off.
        """
        resting = {entrant for entrant, streak in self.laggards.items() if now < streak.rests_until}
        out = absent | resting
        busy = Counter(entrant for game in self.playing.values() for entrant in game.present)
        begun: dict[Fixture, Fixture] = {}
        for planned in self._candidates(room):
            if len(self.playing) >= room:
                break
            present = [who for who in planned.seats if who is not None and who not in out]
            if all(entrant not in awaited and busy[entrant] < at_once for entrant in present):
                busy.update(present)
                empty = tuple(seat for seat, entrant in enumerate(planned.seats) if entrant in out)
                fixture = begun[planned] = msgspec.structs.replace(planned, absent=empty)
                self.playing[self.game_id(fixture)] = fixture
                self.begun = max(self.begun, fixture.deal + 1)
        self.waiting = [fixture for fixture in self.waiting if fixture not in begun]
        return list(begun.values())

    def count(self, outcome: Outcome, now: float) -> None:
        fixture = self.playing.pop(self.game_id(outcome))
        self.played += 1
        for entrant in fixture.present:
            if outcome.forfeits.get(fixture.seats.index(entrant)) != TIMEOUT:
                self.laggards.pop(entrant, None)
                continue
            laggard = self.laggards.setdefault(entrant, TimeoutStreak())
            laggard.timeouts += 1
            if laggard.timeouts >= TIMEOUTS_BEFORE_REST and now >= laggard.rests_until:
                laggard.rests_until = now + REST_SECONDS * 2**laggard.rests
                laggard.rests += 1

    def resume(self, outcomes: Sequence[Outcome]) -> None:
        """Go on from where an earlier run stopped. Call this before any game begins."""
        done = {(outcome.deal, outcome.table) for outcome in outcomes}
        tables = Counter(deal for deal, _ in done)
        self.played, self.begun = len(done), max(tables, default=-1) + 1
        for deal in range(self.begun):
            if tables[deal] < self.schedule.games_per_deal:
                games = self._draw(deal)
                self.waiting += [game for game in games if (deal, game.table) not in done]
        self.drawn = self.begun

    def stop_if_due(self, seconds_played: float) -> None:
        if self.terms.stop_after and self.begun and seconds_played >= self.terms.stop_after:
            self.cut_short()

    def cut_short(self) -> None:
        """Finish the deals that have begun, and no other."""
        self.deals = self.drawn = self.begun
        self.waiting = [fixture for fixture in self.waiting if fixture.deal < self.deals]

    def game_id(self, game: Fixture | Outcome) -> str:
        return game_id(self.id, game.deal, game.table)

    def game_spec(self, fixture: Fixture) -> GameSpec:
        terms = self.terms
        seats = []
        for seat, entrant in enumerate(fixture.seats):
            name = terms.field if entrant is None else terms.entrants[entrant].player
            if seat in fixture.absent:
                seats.append(Attendee(name, away=True, absence="absent"))
            else:
                seats.append(Attendee(name))
        return GameSpec(
            id=self.game_id(fixture),
            game=terms.game,
            options=terms.options,
            seating=Seating(seats),
            secret=game_secret(self.schedule.secret, fixture.deal),
            started=datetime.now(UTC),
            time=terms.time,
            chosen_deal=self.is_seeded,
            rated=not self.is_seeded,
            report_to=ARENA,
        )

    def _candidates(self, room: int) -> Iterator[Fixture]:
        yield from self.waiting.copy()
        oldest = min(self.open_deals, default=self.drawn)
        horizon = min(self.deals, oldest + MAX_DEALS_AHEAD + room // self.schedule.games_per_deal)
        while self.drawn < horizon:
            fixtures = self._draw(self.drawn)
            self.waiting += fixtures
            self.drawn += 1
            yield from fixtures

    def _draw(self, deal: int) -> list[Fixture]:
        return [Fixture(deal, *table) for table in enumerate(self.schedule.tables(deal))]
