"""What a host may choose, and the check of a table's presets."""

import re
from dataclasses import dataclass
from typing import Annotated, Final, Literal

import msgspec

from parlour import ErrorCode, IllegalMove, Options, ParlourError
from parlour_tarot.rules.bidding import NEEDED_TO_CALL, callable_cards
from parlour_tarot.rules.cards import KINGS, read_card, sort_cards
from parlour_tarot.rules.variant import Variant, check_petit_sec
from parlour_tarot.rules.violations import broken

MAX_DEALS: Final = 500


class TarotOptions(Options, frozen=True):
    deals: Annotated[int, msgspec.Meta(ge=1, le=MAX_DEALS)] | None = None
    """The number of deals. By default there is one for each player."""
    redeal: bool = False
    """Whether a deal that everyone passes is dealt again, instead of counting."""
    with_call: bool = True
    """Whether the taker calls a partner, at five players."""
    lead_called_suit: bool = False
    split: Literal["federation", "equal"] = "federation"
    deal: (
        Annotated[str, msgspec.Meta(max_length=1000)]
        | Annotated[tuple[int, ...], msgspec.Meta(max_length=100)]
        | None
    ) = None
    """The first deal: the hands and then the dog between slashes, or each card's owner."""
    taker: int | None = None
    call: Annotated[str, msgspec.Meta(max_length=10)] | None = None

    @property
    def has_presets(self) -> bool:
        return (self.deal, self.taker, self.call) != (None, None, None)

    def variant(self, players: int) -> Variant:
        with_call = self.with_call and players == 5
        return Variant(players, with_call, self.lead_called_suit, self.split == "equal")


@dataclass(frozen=True)
class Presets:
    packets: list[tuple[str, ...]] | None = None
    taker: int | None = None
    call: str | None = None


def read_presets(variant: Variant, options: TarotOptions) -> Presets:
    """Read the presets, and refuse any that could fail later in some course of the game."""
    packets = call = None
    preset = "deal"
    try:
        if options.deal is not None:
            packets = _read_deal(variant, options.deal)
        preset = "taker"
        if options.taker is not None:
            variant.check_seat(options.taker)
        preset = "call"
        if options.call is not None:
            call = read_card(options.call)
            is_certain = packets and options.taker is not None and options.deals == 1
            hand = packets[options.taker or 0] if packets and is_certain else None
            _check_call(variant, call, hand)
    except IllegalMove as error:
        raise ParlourError(
            ErrorCode.BAD_OPTION, f"the preset {preset} is refused: {error}"
        ) from None
    return Presets(packets, options.taker, call)


def _read_deal(variant: Variant, deal: str | tuple[int, ...]) -> list[tuple[str, ...]]:
    if isinstance(deal, str):
        packets = [
            sort_cards(map(read_card, packet.replace(",", " ").split()))
            for packet in re.split(r"[/|;\n]", deal)
            if packet.strip()
        ]
    else:
        packets = variant.packets(deal)
    variant.check_packets(packets)
    check_petit_sec(packets[:-1])
    return packets


def _check_call(variant: Variant, call: str, hand: tuple[str, ...] | None) -> None:
    if not variant.with_call:
        raise IllegalMove("no-call", "Only a table of five with a call has one.")
    if hand is None and call in NEEDED_TO_CALL and call not in KINGS:
        raise broken("call-not-allowed", f"So {call} needs deals=1 and a preset deal and taker.")
    if call not in callable_cards(hand or ()):
        raise broken("call-not-allowed", f"The taker may not call {call}.")
