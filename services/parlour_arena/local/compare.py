"""Playing two bots against each other until one is shown to be the stronger."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any, Final

import msgspec

from parlour import ErrorCode, Game, Options, ParlourError, read_records
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.table import require_playable
from parlour._house.version import HOUSE_VERSION
from parlour._protocol.names import house_player
from parlour._statistics.comparison import Comparison
from parlour._text import plural
from parlour.messages.arena import Entrant, Terms
from parlour.messages.tables import TimeControl
from parlour_arena.arena import KeepRecord, Progress
from parlour_arena.local.playing import play_games
from parlour_arena.schedule.outcome import Fixture, Outcome
from parlour_arena.schedule.scheduler import Scheduler
from parlour_arena.standings.advice import advice, reuse_note
from parlour_arena.standings.comparison import PairedTest

MAX_LOG_LINES: Final = 50
HOPELESS_DEALS: Final = 5
"""After this many deals, play stops if one bot has never moved, or both have always forfeited."""


def comparison_terms(
    rules: Game[Any],
    bots: list[BotSpec],
    players: int | None,
    settings: Options,
    deals: int,
    time: TimeControl,
) -> Terms:
    """`bots` are A, B and the field."""
    seats = rules.read_players(players)
    require_playable(rules, seats, settings, bots)
    a, b, others = (
        house_player(bot.label) if bot.is_house else name
        for bot, name in zip(bots, ("A", "B", "field"), strict=True)
    )
    names = _names(*bots[:2])
    return Terms(
        name=" against ".join(names),
        game=rules.name,
        players=seats,
        options=msgspec.to_builtins(settings),
        entrants=[Entrant(names[0], a), Entrant(names[1], b)],
        field=others,
        deals=deals,
        time=time,
    )


def _names(a: BotSpec, b: BotSpec) -> tuple[str, str]:
    if a.label != b.label:
        return a.label, b.label
    return (a.text, b.text) if a.text != b.text else (f"{a.label} (A)", f"{b.label} (B)")


@dataclass(frozen=True)
class ComparisonRun:
    """One comparison, ready to be played."""

    terms: Terms
    bots: list[BotSpec]
    """A, B and the field."""
    is_fixed: bool
    margin: float | None
    sandbox: Sandbox | None
    outcomes: list[Outcome] = field(default_factory=list)
    """The games that have been played so far."""

    @cached_property
    def hashes(self) -> dict[str, str]:
        digests = (bot.digest(is_confined=self.sandbox is not None) for bot in self.bots)
        sides = zip(("a", "b", "field"), digests, strict=True)
        return {side: digest for side, digest in sides if digest}

    def key(self, *more: object) -> str:
        """A hash of all that decides the games, which leaves out how many are played."""
        terms = msgspec.structs.replace(self.terms, deals=1)
        arguments = [(bot.parameters, bot.command) for bot in self.bots]
        limits = self.sandbox and self.sandbox.limits
        parts = [terms, self.hashes, arguments, limits, HOUSE_VERSION, *more]
        return blake2b(msgspec.json.encode(parts, order="sorted"), digest_size=6).hexdigest()

    def play(
        self,
        seed: int,
        workers: int,
        progress: Progress,
        record_file: Path | None,
        keep: KeepRecord | None,
    ) -> Comparison:
        """The games that `record_file` holds are reused. `keep` is given each new one."""
        scheduler = Scheduler.create(self.key(str(seed)), self.terms, f"{seed}/0")
        scheduler.schedule = msgspec.structs.replace(scheduler.schedule, method="swap")
        test = PairedTest(self.terms, is_fixed=self.is_fixed, margin=self.margin)
        recorded = list(_recorded(scheduler, record_file))
        if earlier := [outcome for outcome, _ in recorded]:
            progress.note(f"Resuming after {plural(len(earlier), 'game')} in {record_file}.")
            progress.note(reuse_note(min(started for _, started in recorded)))
        elif record_file and record_file.is_file() and record_file.stat().st_size:
            progress.note(
                f"{record_file} holds games of other bots or terms. They stay in it and do not "
                f"count. The ids of this comparison's games begin with {scheduler.id}."
            )
        if self.is_fixed and not earlier:
            for note in advice(self.terms, is_comparison=True):
                progress.note(note)
        scheduler.resume(earlier)
        for outcome in earlier:
            test.add(outcome)
        self.outcomes.extend(earlier)
        if not test.is_decided:
            self._play_on(scheduler, test, workers, progress, keep)
        if test.has_nobody_played:
            raise ParlourError(
                ErrorCode.BAD_BOT, "both bots forfeit every game, so there is nothing to compare"
            )
        if (stuck := test.never_moved) is not None:
            name = self.terms.entrants[stuck].name
            message = (
                f"{name} fails at its first move in every game, so there is nothing to compare"
            )
            raise ParlourError(ErrorCode.BAD_BOT, message)
        if not test.deals:
            raise ParlourError(ErrorCode.ABORTED, "every game was aborted")
        return test.comparison(test.provenance(seed, self.hashes))

    def _play_on(
        self,
        scheduler: Scheduler,
        test: PairedTest,
        workers: int,
        progress: Progress,
        keep: KeepRecord | None,
    ) -> None:
        lines_left = MAX_LOG_LINES
        progress.show(self.terms.name, test.deals, self.terms.deals)
        games = play_games(scheduler, self.bots[:2], self.bots[2], workers, self.sandbox)
        with closing(games):
            for game in filter(None, games):
                if keep:
                    keep(game.record)
                self.outcomes.append(game.outcome)
                test.add(game.outcome)
                progress.show(self.terms.name, test.deals, self.terms.deals)
                for line in game.log[:lines_left]:
                    lines_left -= 1
                    progress.note(line if lines_left else "(no more of the bots' output is shown)")
                is_hopeless = test.has_nobody_played or test.never_moved is not None
                if test.is_decided or (is_hopeless and test.deals >= HOPELESS_DEALS):
                    return


def _recorded(scheduler: Scheduler, path: Path | None) -> Iterator[tuple[Outcome, datetime]]:
    """The comparison's games that are in the file, each with the time when it was played."""
    seen = set()
    for record in read_records(path) if path and path.is_file() else ():
        found = re.fullmatch(rf"{scheduler.id}-(\d+)-([12])", record.id)
        if found and int(found[1]) <= scheduler.deals and record.id not in seen:
            seen.add(record.id)
            deal, table = int(found[1]) - 1, int(found[2]) - 1
            fixture = Fixture(deal, table, scheduler.schedule.tables(deal)[table])
            yield Outcome.of(fixture, record), record.started
