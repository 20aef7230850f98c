"""One deal as the accumulation of its events."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, Final, Literal, Self, TypeAlias, TypeVar

from parlour import ErrorCode, IllegalMove, ParlourError
from parlour_tarot.library import applying
from parlour_tarot.library.events import (
    BidEvent,
    CallEvent,
    CardEvent,
    DealAllEvent,
    DealEvent,
    DiscardEvent,
    DogEvent,
    GameEvent,
    HandfulEvent,
    SetupEvent,
)
from parlour_tarot.library.players import player_name
from parlour_tarot.rules.bidding import duplicate_bid
from parlour_tarot.rules.cards import cards_in, read_card
from parlour_tarot.rules.counter import Counter
from parlour_tarot.rules.deal import Deal, Step
from parlour_tarot.rules.discard import shown_part
from parlour_tarot.rules.imputation import impute, packets_as_dealt
from parlour_tarot.rules.reckoning import Reckoning, reckon
from parlour_tarot.rules.tricks import Revelation
from parlour_tarot.rules.variant import Variant

Preset: TypeAlias = Literal["deal", "taker", "call"]
T = TypeVar("T")

AWAITED: Final = {
    "setup": "the setup",
    "deal": "the deal",
    "bids": "a bid",
    "declarations": "a slam declaration",
    "call": "the call",
    "dog": "the dog",
    "discard": "the discard",
    "tricks": "a card",
    "end": "nothing more, since the deal is over",
}
"""What the game waits for at each step. The steps are in order."""
PRESET_STEPS: Final[dict[Preset, Step]] = {"deal": "deal", "taker": "bids", "call": "call"}


class TarotGame:
    """A deal known in whole, or from one player's experience.

    A refused event raises `IllegalMove`. Asking for what is not settled or not known raises
    `ParlourError` with the code `not-available`.
    """

    def __init__(self, events: Iterable[GameEvent] = ()) -> None:
        # None of these changes in place, so that a copy can share them.
        self._events: tuple[GameEvent, ...] = ()
        self._variant: Variant | None = None
        self._deal: Deal | None = None
        self._presets: dict[Preset, Any] = {}
        for event in events:
            self.add(event)

    def __iter__(self) -> Iterator[GameEvent]:
        """The events so far, without empty handfuls. Their cards are names, sorted."""
        return iter(self._events)

    @property
    def step(self) -> Step:
        if self._deal is None:
            return "setup" if self._variant is None else "deal"
        return "tricks" if self._deal.step == "handful" else self._deal.step

    @property
    def next_player(self) -> int:
        actor = self._dealt.actor
        return _available(None if self.step in ("dog", "end") else actor, "The next player")

    @property
    def taker(self) -> int:
        return _available(None if self.step == "bids" else self._dealt.taker, "The taker")

    @property
    def contract(self) -> str:
        return _available(None if self.step == "bids" else self._dealt.contract, "The contract")

    @property
    def call(self) -> str:
        return _available(self._dealt.called, "The call")

    @property
    def reckoning(self) -> Reckoning:
        """The itemised score, once the last trick is played."""
        is_played = self.step == "end" and self._dealt.tricks
        return reckon(_available(self._dealt if is_played else None, "The score"))

    def hand(self, player: int) -> list[str]:
        self._dealt.variant.check_seat(player)
        return cards_in(_available(self._dealt.hands[player], f"{player_name(player)}'s hand"))

    def check(self, event: GameEvent) -> None:
        """Raise what `add` would for the event itself. Presets are not tried."""
        self.copy()._take(event)

    def accepts(self, event: GameEvent) -> bool:
        try:
            self.check(event)
        except IllegalMove:
            return False
        return True

    def add(self, event: GameEvent) -> None:
        """Add an event, and then the events of any presets that become due.

        If one of those is refused, the event stays, the game is left just before the preset, and
        the preset is dropped.
        """
        self._take(event)
        self._apply_presets()

    def check_card(self, card: str | int) -> Revelation:
        """Check that a card may be played now, and say what playing it would reveal."""
        self.check(CardEvent(card))
        return self._dealt.trick.reveals(read_card(card))

    def dog_to_reveal(self) -> DogEvent | None:
        """Return the event that shows the dog, if that is due and the dog is known."""
        dog = self._dealt.dog if self.step == "dog" else None
        return None if dog is None else DogEvent(dog)

    def reveal_dog(self) -> bool:
        """Add the event that `dog_to_reveal` gives, and return whether there was one."""
        if event := self.dog_to_reveal():
            self.add(event)
        return event is not None

    def counter(self) -> Counter:
        return Counter(self._dealt)

    def copy(self) -> Self:
        return copy.copy(self)

    def copy_as(self, player: int | None) -> "TarotGame":
        """The game as one player, or a spectator, has experienced it."""
        if player is not None and self._variant:
            self._variant.check_seat(player)
        deal, dealt = self._deal, DealEvent(None)
        if deal and deal.step == "end" and deal.tricks:
            deal = impute(deal, Counter(deal), Random(0))  # Only one deal still fits.
        # If everyone passed, the end has come without another player's hand being learnt.
        if deal and player is not None and (deal.hands[player] or deal.step != "end"):
            _available(deal.hands[player], f"{player_name(player)}'s hand")
            dealt = DealEvent(player, tuple(packets_as_dealt(deal)[player]))
        discard = deal.discarded if deal else ()
        is_taker = deal is not None and deal.taker == player
        return self._replayed(dealt, discard if is_taker else shown_part(discard))

    def impute(self, rng: Random) -> "TarotGame":
        """The same game with a whole deal, drawn among those that fit all that has been seen."""
        whole = impute(self._dealt, self.counter(), rng)
        return self._replayed(DealAllEvent.of(packets_as_dealt(whole)), whole.discarded)

    def preset_deal(self, owners: Sequence[int]) -> None:
        self._set_preset("deal", tuple(owners))

    def preset_taker(self, player: int) -> None:
        """Preset the bids, so that this player bids a garde and the others pass."""
        self._set_preset("taker", player)

    def preset_call(self, card: str | int) -> None:
        self._set_preset("call", card)

    def preset(self, name: Preset) -> Any:
        """The value that a preset was given."""
        return _available(self._presets.get(name), f"A preset {name}")

    @property
    def _dealt(self) -> Deal:
        return _available(self._deal, "The deal")

    def _take(self, event: GameEvent) -> None:
        if getattr(event, "step", None) != self.step:
            raise IllegalMove("wrong-step", f"The game is waiting for {AWAITED[self.step]}.")
        if isinstance(event, SetupEvent):
            self._variant = applying.set_up(event)
        elif self._variant and isinstance(event, DealEvent | DealAllEvent):
            self._deal, event = applying.deal_cards(self._variant, event)
        else:
            self._deal, event = applying.advance(self._dealt, event)
        if event != HandfulEvent():
            self._events += (event,)

    def _replayed(self, dealt: GameEvent, discard: Sequence[str]) -> "TarotGame":
        instead = {"deal": dealt, "discard": DiscardEvent(discard)}
        game = TarotGame(instead.get(event.step, event) for event in self)
        game._presets = self._presets_without("deal")
        return game

    def _presets_without(self, name: Preset) -> dict[Preset, Any]:
        return {key: value for key, value in self._presets.items() if key != name}

    def _set_preset(self, name: Preset, value: object) -> None:
        steps = list(AWAITED)
        is_bidding = name == "taker" and self._deal and self._deal.bids
        if is_bidding or steps.index(self.step) > steps.index(PRESET_STEPS[name]):
            raise ParlourError(ErrorCode.TOO_LATE, f"It is too late to preset the {name}.")
        self._presets = self._presets | {name: value}
        self._apply_presets()

    def _apply_presets(self) -> None:
        for name, step in PRESET_STEPS.items():
            if name in self._presets and self.step == step:
                try:
                    for event in self._events_of(name):
                        self._take(event)
                except IllegalMove as error:
                    self._presets = self._presets_without(name)
                    raise IllegalMove(
                        f"bad-preset-{name}", f"The preset {name} is refused. {error}"
                    ) from None

    def _events_of(self, name: Preset) -> Sequence[GameEvent]:
        value = self._presets[name]
        if name != "taker":
            return [DealAllEvent(value) if name == "deal" else CallEvent(value)]
        variant = self._dealt.variant
        variant.check_seat(value)
        return [BidEvent(duplicate_bid(seat, value)) for seat in range(variant.players)]


def _available(value: T | None, what: str) -> T:
    if value is None:
        raise ParlourError(
            ErrorCode.NOT_AVAILABLE, f"{what} is not known at this point of the game."
        )
    return value
