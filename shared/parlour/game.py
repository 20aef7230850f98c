"""The interface between a game's rules and everything else."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from random import Random
from typing import Any, Final, Generic, Literal, Self, TypeAlias, TypeVar

import msgspec

from parlour._system.barred_bots import BarredBots, are_house_bots_barred
from parlour._text import printable
from parlour.encoding import Encoding
from parlour.errors import ErrorCode, ParlourError
from parlour.events import Ejected, Event, Moved
from parlour.luck import Luck
from parlour.moves import Legal, random_move

CHANCE: Final = -1
"""The actor while an outcome of chance is due."""
OVER: Final = -2
"""The actor once the game is over."""

Score: TypeAlias = int | float
"""A whole number, or a float where a game has half points."""


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What a host may choose about a game. Every field of a subclass has a default."""


class State(ABC):
    """A game in progress, hidden cards and all. It changes in place."""

    __slots__ = ()

    actor: int
    """The seat to move, `CHANCE` or `OVER`. It never depends on hidden cards."""

    @abstractmethod
    def prompt(self) -> str:
        """What the actor is asked for, in a player's words."""

    @abstractmethod
    def legal(self) -> Sequence[Legal]:
        """Everything that the actor may do."""

    @abstractmethod
    def play(self, move: str) -> list[Event]:
        """Make the actor's move, and return its `Moved` event and then its consequences.

        A refused move raises `IllegalMove` and changes nothing.
        """

    @abstractmethod
    def draw(self, luck: Luck) -> Event:
        """The outcome of chance that is due, which is not yet applied."""

    @abstractmethod
    def resolve(self, outcome: Event) -> list[Event]:
        """Apply an outcome of chance, and return it and then its consequences.

        An impossible outcome raises `IllegalMove` and changes nothing.
        """

    @abstractmethod
    def scores(self) -> Sequence[Score]:
        """The totals so far, by seat."""

    @abstractmethod
    def copy(self) -> Self:
        """An independent copy, cheap enough for search."""

    def check(self, move: str) -> None:
        """Raise `IllegalMove` if `play` would."""
        self.copy().play(move)

    def default_move(self) -> str:
        """A legal move for an actor who gives none."""
        first = self.legal()[0]
        return first if isinstance(first, str) else random_move([first], Random(0))

    def withdraw(self, seat: int) -> list[Event]:
        """Take an ejected seat out of play, if the game can go on without it.

        Return the events that follow. A seat that is still asked to move gets a substitute.
        """
        return []


@dataclass(kw_only=True)
class View(ABC):
    """What one seat knows, built only from the events as that seat saw them."""

    seat: int | None
    """None for a spectator."""

    @abstractmethod
    def see(self, event: Event) -> None:
        """Take in the next event. Given unconcealed events, a view shows everything."""

    @abstractmethod
    def narrate(self, event: Event) -> str:
        """A sentence about the event that was just seen."""

    @abstractmethod
    def render(self) -> str:
        """The table as plain text."""

    @abstractmethod
    def imagine(self, rng: Random) -> State:
        """A whole state, drawn at random among those that agree with this view."""


@dataclass(frozen=True, kw_only=True)
class ScoreProfile:
    """What the arena's statistics may assume of one seat's score in one game."""

    best: Score
    """A score that nobody can do better than."""
    swing: float | None = None
    """The most that one rare hand is likely to move the score.

    Give it only where `best` and `worst_score` are too far apart to be useful. Intervals then rest
    on it, and are not exact.
    """
    spread: float | None = None
    """The standard deviation of the game's measure among players of like strength."""
    luck: float = 0.0
    """The share of that variance which the deal decides, and which replaying it cancels."""
    unit: str | None = None
    """The unit in which the game's players state a result, such as `points a deal`."""
    units_per_point: float = 1.0


OptionsT = TypeVar("OptionsT", bound=Options)


@dataclass(frozen=True, kw_only=True)
class Game(Generic[OptionsT]):
    """A game, as a package registers it under the `parlour.games` entry point."""

    name: str
    """The game's name, in lower case and the same as its entry point's."""
    engine: str
    """The service that referees it. Games may share one."""
    players: range
    """The numbers of players that it is for."""
    default_players: int
    options: type[OptionsT]
    """Its subclass of `Options`."""
    events: tuple[type[Event], ...]
    """Its own events, beside `Moved` and `Ejected`."""
    contracts: Mapping[str, str]
    """The code of every rule that a player can break, and what the rule demands."""
    start: Callable[[int, OptionsT], State]
    """The state before any event. Raises `ParlourError` if players and options do not agree."""
    observe: Callable[[int, OptionsT, int | None], View]
    """The view of a seat, or of a spectator, before any event."""
    conceal: Callable[[Event, int | None], Event]
    """An event as a seat, or a spectator, sees it."""
    bots: Mapping[str, Callable[[Any], str]]
    """Its house bots, each a `Bot`. `random` is uniform choice unless it is given here."""
    worst_score: Callable[[int, OptionsT], Score]
    """A score that nobody who finishes a game can do worse than. A forfeit counts as this."""
    score_profile: Callable[[int, OptionsT], ScoreProfile] | None = None
    """If this is None, the statistics guess the range of the scores from `worst_score`."""
    is_chosen: Callable[[OptionsT], bool] = lambda _: False
    """Whether these options preset the cards, which makes a table unrated."""
    secret_options: frozenset[str] = frozenset()
    """The options that only the record shows, such as a preset deal. No view may need them."""
    lowest_wins: bool = False
    measure: Literal["score", "wins"] = "score"
    """What tells a stronger player from a weaker one."""
    substitute: str | None = "heuristic"
    """The house bot for an absent player's seat. If it is None, the default move is played."""
    conceal_after_end: Callable[[Sequence[Event], int | None], list[Event]] | None = None
    """The events of a player's copy of the record, where something stays secret for good."""
    is_concealed: Callable[[Event], bool] = lambda _: False
    """Whether an event hides cards that only a player's copy may hide.

    Give this if the rules accept such an event, so that `verify` refuses it in a whole record.
    """
    encoding: Callable[..., Encoding[Any]] | None = None
    """Makes its `Encoding` from the players and the options. `parlour.envs` needs one."""

    def __post_init__(self) -> None:
        if are_house_bots_barred():
            allowed = {name: bot for name, bot in self.bots.items() if name == "random"}
            object.__setattr__(self, "bots", BarredBots(allowed))

    def new(self, players: int | None = None, **options: object) -> State:
        """The state before any event, with the arguments checked."""
        return self.start(self.read_players(players), self.read_options(options))

    def read_players(self, players: int | None) -> int:
        """Check the number of players, and return it. None stands for the default."""
        if players is None:
            return self.default_players
        if players not in self.players:
            fewest, most = self.players[0], self.players[-1]
            allowed = str(most) if fewest == most else f"{fewest} to {most}"
            message = f"{self.name} is for {allowed} players, not {players}"
            raise ParlourError(ErrorCode.BAD_PLAYERS, message)
        return players

    def read_options(self, options: Mapping[str, object]) -> OptionsT:
        """The options as a struct, checked, with defaults for those that are not given."""
        try:
            return msgspec.convert(options, self.options, strict=False)
        except msgspec.ValidationError as error:
            known = ", ".join(self.options.__struct_fields__) or "none"
            raise ParlourError(
                ErrorCode.BAD_OPTION,
                f"bad option for {self.name}: {printable(str(error), 200)} (its options: {known})",
            ) from None

    def public_options(self, options: Mapping[str, object]) -> dict[str, Any]:
        """The options as seats and spectators are told them."""
        return {key: value for key, value in options.items() if key not in self.secret_options}

    def read_events(self, events: Sequence[Any]) -> list[Event]:
        """Events from their JSON form. Raises `msgspec.ValidationError`."""
        typed: list[Event] = msgspec.convert(events, self._event_list)
        return typed

    @cached_property
    def _event_list(self) -> Any:
        any_event = reduce(operator.or_, self.events, Moved | Ejected)
        return list[any_event]  # type: ignore[valid-type]
