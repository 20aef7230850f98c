"""A game: drawing, the two steps of a turn, and the totals."""

from dataclasses import dataclass
from typing import Self

from parlour import CHANCE, OVER, Event, IllegalMove, Luck, Moved, State
from parlour_carcassonne.rules.board import Board, Claim
from parlour_carcassonne.rules.events import (
    GameScored,
    RegionCompleted,
    RegionCounted,
    SeatWithdrawn,
    TileDiscarded,
    TileDrawn,
)
from parlour_carcassonne.rules.grid import coordinates
from parlour_carcassonne.rules.moves import FOLLOWER, PASS, read_placement, tile_move
from parlour_carcassonne.rules.scoring import FOLLOWERS, majority, points
from parlour_carcassonne.rules.tiles import COUNTS, DECK
from parlour_carcassonne.rules.violations import broken


def next_seat(seat: int, players: int, withdrawn: tuple[int, ...]) -> int:
    seat = (seat + 1) % players
    return next_seat(seat, players, withdrawn) if seat in withdrawn else seat


@dataclass(slots=True)
class Carcassonne(State):
    board: Board
    totals: list[int]
    supplies: list[int]
    deck: str = DECK
    """The kinds that are left, in alphabetical order: no state knows which comes next."""
    actor: int = CHANCE
    mover: int = 0
    """Whose turn it is, even while the tile is being drawn."""
    drawn: str | None = None
    """The kind of tile that the actor has drawn, or None once it is placed."""
    withdrawn: tuple[int, ...] = ()

    @classmethod
    def start(cls, players: int, *, farmers: bool) -> Self:
        return cls(Board.of(farmers=farmers), [0] * players, [FOLLOWERS] * players)

    def prompt(self) -> str:
        return f"a place for tile {self.drawn}" if self.drawn else "a follower or a pass"

    def legal(self) -> list[str]:
        if self.drawn:
            return list(map(tile_move, self.board.placements(self.drawn)))
        if self.actor < 0:
            return []
        if not self.supplies[self.actor]:
            return [PASS]
        return [PASS, *[FOLLOWER + position for position in self.board.free_positions()]]

    def play(self, move: str) -> list[Event]:
        seat, board = self.actor, self.board
        if self.drawn:
            placement = read_placement(move)
            if placement is None or not board.fits(self.drawn, placement):
                raise self._refusal(move)
            board.lay(self.drawn, placement)
            self.drawn = None
            return [Moved(seat, move)]
        if seat < 0 or (move != PASS and move not in self.legal()):
            raise self._refusal(move)
        if move != PASS:
            board.claim(Claim(seat, *coordinates(board.last), move.removeprefix(FOLLOWER)))
            self.supplies[seat] -= 1
        events: list[Event] = [Moved(seat, move)]
        if board.completed:
            events += self._score_completed()
        self.mover = next_seat(seat, len(self.totals), self.withdrawn)
        self.actor = CHANCE
        return events if self.deck else events + self._finish()

    def draw(self, luck: Luck) -> TileDrawn:
        left = len(self.deck)
        return TileDrawn(self.mover, self.deck[int(luck(len(DECK) - left).random() * left)])

    def resolve(self, outcome: Event) -> list[Event]:
        if self.actor != CHANCE or type(outcome) is not TileDrawn or outcome.seat != self.mover:
            raise IllegalMove("bad-draw", f"a draw by seat {self.mover} is not what is due")
        kind = outcome.kind
        if kind not in COUNTS or kind not in self.deck:
            raise IllegalMove("bad-draw", "no such tile is left")
        self.deck = self.deck.replace(kind, "", 1)
        if self.board.has_room_for(kind):
            self.actor, self.drawn = self.mover, kind
            return [outcome]
        return [outcome, TileDiscarded(kind), *([] if self.deck else self._finish())]

    def withdraw(self, seat: int) -> list[Event]:
        """Remove a seat. A tile that it placed is still scored, and one in hand is passed on."""
        if self.actor == OVER or seat in self.withdrawn:
            return []
        events: list[Event] = [SeatWithdrawn(seat, tuple(self.board.evict(seat)))]
        self.withdrawn += (seat,)
        self.supplies[seat] = 0
        if seat == self.mover:
            self.mover = next_seat(seat, len(self.totals), self.withdrawn)
        if seat == self.actor and not self.drawn:
            events += self._score_completed()
        if seat == self.actor:
            self.actor = self.mover if self.drawn else CHANCE
        is_alone = len(self.withdrawn) == len(self.totals) - 1
        if is_alone or (self.actor == CHANCE and not self.deck):
            events += self._score_completed() + self._finish()
        return events

    def scores(self) -> tuple[int, ...]:
        return tuple(self.totals)

    def copy(self) -> Self:
        return type(self)(
            self.board.copy(),
            self.totals.copy(),
            self.supplies.copy(),
            self.deck,
            self.actor,
            self.mover,
            self.drawn,
            self.withdrawn,
        )

    def _score_completed(self) -> list[Event]:
        events: list[Event] = []
        for root in self.board.completed:
            if claims := self.board.regions[root].claims:
                events.append(self._score(root, RegionCompleted))
                self.board.set_claims(root, ())
                for claim in claims:
                    self.supplies[claim.seat] += 1
        return events

    def _finish(self) -> list[Event]:
        self.actor, self.drawn = OVER, None
        claimed = [root for root, region in self.board.regions.items() if region.claims]
        return [*(self._score(root, RegionCounted) for root in claimed), GameScored(self.scores())]

    def _score(self, root: int, event: type[RegionCompleted | RegionCounted]) -> Event:
        region = self.board.regions[root]
        worth, seats = points(self.board, region), majority(region.claims)
        for seat in seats:
            self.totals[seat] += worth
        # Sorted, so that a record does not depend on the order in which regions were joined.
        claims = sorted(region.claims, key=lambda claim: (claim.x, claim.y))
        return event(region.feature, worth, seats, tuple(claims))

    def _refusal(self, move: str) -> IllegalMove:
        is_tile = read_placement(move) is not None
        if self.actor < 0:
            return broken("unknown-move", "Nobody is to move.")
        if not (is_tile or move == PASS or move.startswith(FOLLOWER)):
            return broken("unknown-move", f"You are asked for {self.prompt()}.")
        if is_tile != bool(self.drawn):
            return broken("turn-order", f"You are asked for {self.prompt()}.")
        if is_tile:
            return broken("tile-not-placeable", f"Tile {self.drawn} does not fit there.")
        if not self.supplies[self.actor]:
            return broken("no-follower-left", "All seven are on the board.")
        free = ", ".join(self.board.free_positions()) or "none"
        return broken("follower-not-placeable", f"The free positions are: {free}.")
