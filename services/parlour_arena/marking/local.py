"""The markings that are measured on this machine, with no servers."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex

import msgspec
from msgspec.structs import replace

from parlour import ErrorCode, ParlourError
from parlour._bots.sandbox.cores import own_core
from parlour._bots.sandbox.limits import Limits
from parlour._bots.sandbox.sandbox import Sandbox
from parlour._bots.spec import BotSpec
from parlour._embedded.worker_process import Parent
from parlour._embedded.workers import Workers
from parlour._referee.blocks import Block
from parlour._remote.marked_games import MAX_GAMES, MarkedGame
from parlour._text import printable
from parlour.messages.arena import Amendment, Entrant, GameRow, HandIn, Standings, Tournament
from parlour.messages.marks import Mark, MarksFound, Scheme
from parlour_arena.arena import Appeal, KeepRecord, Progress, WithoutHall
from parlour_arena.file.sandboxing import sandbox_for
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.marking import steps
from parlour_arena.marking.folder import MarkingsFolder
from parlour_arena.marking.games import outcomes_of, rows_of
from parlour_arena.marking.results import Results
from parlour_arena.schedule.house_version import require_same_house_bots
from parlour_arena.standings.amendments import find_entrant, no_versions, require_amendable
from parlour_course.marks import playing
from parlour_course.marks.plan import Marking, first_unseen_list
from parlour_course.marks.playing import PlayedBlock


class LocalMarkings(WithoutHall):
    def __init__(self, path: Path, workers: int = 1) -> None:
        self._folder = MarkingsFolder(path)
        self._workers = workers

    def tournaments(self) -> list[Tournament]:
        return [self._folder.public(marking) for marking in self._folder.all()]

    def standings(self, tournament_id: str, *, first: bool = False) -> Standings:
        marking = self._folder.load(tournament_id)
        result = Results(marking, self._folder.results(marking), is_first=first).standings()
        return replace(result, tournament=self._folder.public(marking))

    def marks(self, tournament_id: str, scheme: Scheme | None) -> MarksFound:
        marking = self._folder.load(tournament_id)
        scheme = scheme or marking.scheme
        return MarksFound(
            marks=Results(marking, self._folder.results(marking)).marks(scheme), scheme=scheme
        )

    def note_shown(self, tournament_id: str) -> None:
        marking = self._folder.load(tournament_id)
        for deal_list in marking.deal_lists:
            self._folder.note_shown(marking.fingerprint(deal_list))

    def games_of(self, tournament_id: str, marks: Sequence[Mark]) -> Iterator[list[MarkedGame]]:
        marking = self._folder.load(tournament_id)
        return (self._marked_games(marking, mark) for mark in marks)

    def _marked_games(self, marking: Marking, mark: Mark) -> list[MarkedGame]:
        if (number := marking.current.get(mark.name)) is None:
            return []
        outcomes = list(outcomes_of(marking, number, self._folder.results(marking, [number])))
        kept = (
            list(self._folder.kept(marking, number))
            if any(game.forfeits for game in outcomes)
            else []
        )
        games = []
        for at, game in enumerate(outcomes[:MAX_GAMES]):
            seat, game_id = game.seats.index(0), marking.game_id(number, game.deal)
            log = kept[at][1].log if game.forfeits else ""
            games.append(MarkedGame(game_id, game.scores[seat], game.forfeits.get(seat), log))
        return games

    def game_rows(self, standings: Standings) -> list[GameRow]:
        marking = self._folder.load(standings.tournament.id)
        results = self._folder.results(marking)
        return [
            row for number in marking.counted_runs() for row in rows_of(marking, number, results)
        ]

    def void(self, tournament_id: str, game_id: str, reason: str) -> None:
        with self._folder.changing(tournament_id) as marking:
            require_amendable(self._folder.public(marking), marking.amendments)
            steps.void(marking, game_id, reason)

    def cancel(self, tournament_id: str) -> None:
        with self._folder.changing(tournament_id) as marking:
            if marking.state == "done":
                raise ParlourError(ErrorCode.HAS_ENDED, "the tournament is done")
            marking.state = "cancelled"

    def run(self, file: TournamentFile, progress: Progress, keep: KeepRecord | None) -> str:
        with Workers() as pool:
            marking = self.measure(file, sandbox_for(file), pool, progress, {})
        for number in marking.counted_runs() if keep else ():
            assert keep is not None
            player = marking.runs[number].entrant.player
            for deal, game in self._folder.kept(marking, number):
                keep(playing.named_record(game, marking.game_id(number, deal), player).to_json())
        return marking.id

    def measure(
        self,
        file: TournamentFile,
        sandbox: Sandbox | None,
        pool: Workers,
        progress: Progress,
        times: Mapping[str, datetime | None],
    ) -> Marking:
        """Measure the file's bots, other than those that a marking of its name has measured.

        `times` says when an entrant handed their bot in, where a platform vouches for that.
        """
        assert file.scheme is not None
        named = (each.id for each in self._folder.all() if each.terms.name == file.terms.name)
        marking_id = next(named, token_hex(4))
        limits = msgspec.to_builtins(file.limits) if sandbox else None
        with self._folder.held(marking_id):
            old = self._folder.load(marking_id) if self._folder.file(marking_id).exists() else None
            marking = steps.planned(old, marking_id, file.terms, file.scheme, file.seed, limits)
            bots = {
                entrant: bot
                for entrant, bot in zip(file.terms.entrants, file.bots, strict=True)
                if bot
            }
            for entrant, bot in bots.items():
                if not bot.is_house:
                    self._enter(marking, entrant, bot, file, times.get(entrant.name))
            by_name = {each.name: bot for each, bot in bots.items()}
            self._play(marking, by_name, sandbox, pool, progress)
        return marking

    def rerun(self, tournament: Tournament, appeal: Appeal, progress: Progress) -> None:
        """Measure one entrant of the appeal's file, under the conditions that the others had."""
        if appeal.version is not None:
            raise no_versions(appeal.entrant)
        if appeal.file is None:
            raise ParlourError(
                ErrorCode.BAD_TOURNAMENT, "without a hall, give the tournament's file"
            )
        file = TournamentFile.read(appeal.file)
        if (entrant := find_entrant(file.terms.entrants, appeal.entrant)) is None:
            message = f"the file has no entrant '{printable(appeal.entrant)}'"
            raise ParlourError(ErrorCode.BAD_TOURNAMENT, message)
        bots = {
            each.name: bot for each, bot in zip(file.terms.entrants, file.bots, strict=True) if bot
        }
        with self._folder.held(tournament.id), chdir(file.folder), Workers() as pool:
            marking = self._folder.load(tournament.id)
            require_amendable(tournament, marking.amendments)
            require_same_house_bots(marking.terms, marking.conditions[-1].house_version)
            before, known = marking.bots.get(entrant.name), marking.terms.entrants
            entrant = find_entrant(known, entrant.name) or entrant
            marking.terms = replace(marking.terms, entrants=list(dict.fromkeys([*known, entrant])))
            self._enter(marking, entrant, bots[entrant.name], file)
            is_other = before not in (None, marking.bots.get(entrant.name))
            if is_other and not appeal.latest:
                message = f"{entrant.name} is not as it was marked; --latest plays it all the same"
                raise ParlourError(ErrorCode.CHANGED, message)
            marking.amendments.append(
                Amendment(time=datetime.now(UTC), reason=appeal.reason, entrant=entrant)
            )
            steps.reopen(marking)
            limits = marking.conditions[-1].limits
            sandbox = None if limits is None else Sandbox.require(msgspec.convert(limits, Limits))
            self._play(marking, bots, sandbox, pool, progress)

    def _enter(
        self,
        marking: Marking,
        entrant: Entrant,
        bot: BotSpec,
        file: TournamentFile,
        came: datetime | None = None,
    ) -> None:
        """A bot that was here before any deals were shown stays on the list that it had."""
        digest = file.hashes.get(entrant.name)
        if digest is None:
            marking.hand_ins[entrant.name] = HandIn(has_failed=True)
            marking.enter(entrant, None, 0)
            return
        identity = f"{digest}?{bot.query}" if bot.query else digest
        had = {run.secret for run in marking.runs if run.bot == identity}

        def could_know(number: int) -> bool:
            shown = self._folder.shown_time(marking.fingerprint(number))
            if shown is None or marking.secret(number) in had:
                return False
            return came is None or shown < came

        marking.hand_ins.pop(entrant.name, None)
        marking.enter(entrant, identity, first_unseen_list(could_know))

    def _play(
        self,
        marking: Marking,
        bots: Mapping[str, BotSpec],
        sandbox: Sandbox | None,
        pool: Workers,
        progress: Progress,
    ) -> None:
        marking.state = "playing"
        while not marking.has_ended:
            missing = marking.missing_blocks(self._folder.done(marking.id))
            self._folder.save(marking)
            games, played = sum(block.count for _, block in missing.values()), 0
            tasks = (
                _Block(block, bots[run.entrant.name], sandbox) for run, block in missing.values()
            )
            for done in pool.results(tasks, self._workers):
                if done:
                    self._folder.save_block(marking.id, done)
                    played += missing[done.key][1].count
                progress.show(f"{marking.terms.name}: {marking.stage}", played, games)
            said = len(marking.notes)
            results = self._folder.results(
                marking, marking.runs_of_stage() if marking.stage != "entrants" else []
            )
            steps.finish_stage(marking, results, self._folder.done(marking.id))
            for note in marking.notes[said:]:
                progress.note(note)
        self._folder.save(marking)
        if marking.problem:
            raise ParlourError(ErrorCode.BAD_TOURNAMENT, marking.problem)


@dataclass(frozen=True)
class _Block:
    """The task of playing one block in a worker."""

    block: Block
    bot: BotSpec
    sandbox: Sandbox | None

    def __call__(self, _: Parent) -> PlayedBlock:
        with own_core() if self.sandbox else nullcontext():
            return playing.play(self.block, self.bot, self.sandbox)
