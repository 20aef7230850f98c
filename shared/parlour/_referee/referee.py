"""Decides what follows from each command, for any game."""

from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from parlour._protocol.names import HALL
from parlour._protocol.violations import CONTRACTS, MALFORMED, TIMEOUT
from parlour._referee.clock import Clock
from parlour._referee.journal import Entry, GameSpec, Seating
from parlour._referee.match import Match
from parlour._referee.outbox import Outbox, Outgoing
from parlour._text.hints import resemblance
from parlour.errors import IllegalMove
from parlour.events import Ejected, Moved
from parlour.game import CHANCE, OVER
from parlour.luck import bot_seed, luck_from
from parlour.messages.games import MoveRefused, Play, ReportBreach, YouWereEjected
from parlour.record import MISSED_TURNS, Ejection, Record


class Referee:
    """Referees one game. A command that is late, repeated or from a stranger is ignored.

    Give it a command, store `take_entries()`, and only then send `take_messages()`.
    """

    def __init__(self, spec: GameSpec, journal: Iterable[Entry] = (), answer_to: str = "") -> None:
        self.match = Match(spec, journal)
        self.clock = Clock(spec.time, len(self.match.players))
        self.clock.banks = list(self.match.banks)
        self.record: Record | None = None
        """The game's record, once the game is over."""
        self._outbox = Outbox(self.match, answer_to)
        self._luck = luck_from(spec.secret)
        self._entries: list[Entry] = []

    def take_entries(self) -> list[Entry]:
        entries, self._entries = self._entries, []
        return entries

    def take_messages(self) -> list[Outgoing]:
        outgoing, self._outbox.outgoing = self._outbox.outgoing, []
        return outgoing

    def resume(self) -> None:
        """Begin, or go on after an outage: the open turn starts afresh."""
        for seat in range(len(self.match.players)):
            self.clock.allow_startup(seat)
        self._advance()

    def answer(self, sender: str, answer: Play | ReportBreach, now: float) -> None:
        if isinstance(answer, Play):
            self.play(sender, answer.turn, answer.move, now)
        else:
            self.breach(sender, answer.turn, answer.contract, answer.message, now)

    def play(self, sender: str, turn: int, move: str, now: float) -> None:
        if not self.is_asked(sender, turn):
            return
        seat = self.match.state.actor
        try:
            self._move(move, now, substituted=self.match.is_vacated(seat))
        except IllegalMove as error:
            if move in self.match.state.legal():
                raise RuntimeError("the rules refuse a move that they offer") from error
            hint = resemblance(move, self.match.state.legal())
            self._refuse(Ejection(seat, error.code, error.message + hint, move), now)
        else:
            self._advance()

    def unreadable_answer(self, sender: str, turn: int, reason: str, now: float) -> None:
        """An answer to a turn could not be read."""
        if self.is_asked(sender, turn):
            self._refuse(Ejection(self.match.state.actor, MALFORMED, reason), now)

    def breach(self, sender: str, turn: int, contract: str, message: str, now: float) -> None:
        """A client reports a contract that its own player broke."""
        if contract not in CONTRACTS and contract not in self.match.game.contracts:
            contract = MALFORMED
        if self.is_asked(sender, turn):
            self._penalise(Ejection(self.match.state.actor, contract, message), now)
        elif self.record is None and sender in self.match.players:
            seat = self.match.players.index(sender)
            if not self.match.is_vacated(seat) and sender in self.match.movers[seat]:
                self._penalise(Ejection(seat, contract, message), now)

    def tick(self, now: float) -> None:
        """Send the open turn again, or end it, once `clock.due` has come."""
        if self.record is not None or now < self.clock.due:
            return
        if not self.clock.has_expired(now):
            self._outbox.ask(self.clock.left(now))
            self.clock.schedule(now)
            return
        seat = self.match.state.actor
        missed = self.match.misses.count_if_missed(seat, self.match.turn)
        if self.match.spec.strict or missed >= MISSED_TURNS:
            self._penalise(Ejection(seat, TIMEOUT, "no move came within the time left"), now)
        else:
            self._play_default(now)

    def sync(self, sender: str, since: int, now: float) -> None:
        if self.is_asked(sender, self.match.turn):
            turn = self._outbox.turn(self.clock.left(now), since)
            self._outbox.outgoing.append(Outgoing(sender, turn))
        elif self.record is None:
            for attendee, seat in self.match.attendees:
                if attendee.name == sender:
                    self._outbox.update(attendee, seat, since, self.clock.left(now))

    def reseat(self, seating: Seating, now: float) -> None:
        """Players left or came back, spectators came or went, or the table closed."""
        if self.record is not None or seating == self.match.seating:
            return
        if seating.closed:
            self._log(Entry(seating=seating))
            self.abort("the host stopped it")
            return
        actor = self.match.state.actor
        before = set(self.match.attendees)
        was_vacated, movers = self.match.is_vacated(actor), self.match.movers[actor]
        self._log(Entry(seating=seating))
        for attendee, seat in self.match.attendees:
            if attendee.live and (attendee, seat) not in before:
                self._outbox.update(attendee, seat, 0, self.clock.left(now))
        if was_vacated != self.match.is_vacated(actor):
            self._advance()
        elif self.match.movers[actor] != movers:
            self._outbox.ask(self.clock.left(now), 0)

    def abort(self, reason: str) -> None:
        """End the game where it stands, with nobody to blame."""
        if self.record is None:
            self.match.state = self.match.replayed()  # a fault may have left half a move in it
            self._finish(reason)

    def is_asked(self, sender: str, turn: int) -> bool:
        match = self.match
        return (
            self.record is None and turn == match.turn and sender in match.movers[match.state.actor]
        )

    def _move(self, move: str, now: float, *, substituted: bool, bot_failed: bool = False) -> None:
        seat = self.match.state.actor
        events = self.match.state.play(move)
        thinking_ms = round(1000 * self.clock.stop(now))
        bank = self.clock.banks[seat]
        changed_bank = None if bank == self.match.banks[seat] else bank
        self._log(Entry(events, thinking_ms, changed_bank, substituted, bot_failed))

    def _play_default(self, now: float, *, bot_failed: bool = False) -> None:
        self._move(self.match.state.default_move(), now, substituted=True, bot_failed=bot_failed)
        self._advance()

    def _refuse(self, fault: Ejection, now: float) -> None:
        match = self.match
        if match.spec.strict or match.mover(fault.seat) == HALL:
            self._penalise(fault, now)
            return
        refusal = MoveRefused(
            game_id=match.spec.id,
            seat=fault.seat,
            turn=match.turn,
            contract=fault.contract,
            message=fault.message,
        )
        self._outbox.outgoing += (Outgoing(mover, refusal) for mover in match.movers[fault.seat])

    def _penalise(self, fault: Ejection, now: float) -> None:
        match, seat = self.match, fault.seat
        if match.mover(seat) == HALL:
            self._play_default(now, bot_failed=fault.contract != TIMEOUT)
            return
        fault = self._with_evidence(fault, now)
        report = YouWereEjected(
            game_id=match.spec.id,
            seat=seat,
            contract=fault.contract,
            message=fault.message,
            move=fault.move,
            asked=self._outbox.turn(self.clock.left(now), 0) if seat == match.state.actor else None,
        )
        events = [Ejected(seat, fault.contract), *match.state.withdraw(seat)]
        for listener in match.seating.seats[seat].listeners:
            self._outbox.outgoing.append(Outgoing(listener.name, report))
        self._log(Entry(events, ejection=fault))
        self.clock.allow_startup(seat)
        self._advance()

    def _with_evidence(self, fault: Ejection, now: float) -> Ejection:
        """Add the seeds that reproduce a fault, and the times that explain a timeout."""
        match, seat = self.match, fault.seat
        if seat != match.state.actor:
            return fault
        moves = ((at, event) for at, event in enumerate(match.events) if isinstance(event, Moved))
        first_turn = next((at for at, move in moves if move.seat == seat), match.turn)
        seed_of = partial(bot_seed, match.spec.secret, seat)
        fault = replace(fault, seed=seed_of(match.turn), first_seed=seed_of(first_turn))
        if fault.contract != TIMEOUT:
            return fault
        used, allowed = round(self.clock.used(now), 3), round(self.clock.allowed, 3)
        return replace(fault, seconds_used=used, seconds_left=allowed)

    def _advance(self) -> None:
        """Go on until somebody has to be asked."""
        match, state = self.match, self.match.state
        while self.record is None:
            if state.actor == OVER:
                self._finish(None)
            elif state.actor == CHANCE:
                self._log(Entry(state.resolve(state.draw(self._luck))))
            else:
                self.clock.set_for(state.actor)
                if match.is_vacated(state.actor) and match.house_bot(state.actor) is None:
                    self._move(state.default_move(), 0, substituted=True)
                    continue
                time_left = self.clock.allowed
                self._outbox.announce(time_left)
                self._outbox.ask(time_left)
                return

    def _finish(self, aborted: str | None) -> None:
        self.record = self.match.record(aborted)
        self._outbox.announce_end(self.record)

    def _log(self, entry: Entry) -> None:
        self.match.add(entry)
        self._entries.append(entry)
