"""What the taker may put aside after picking up the dog."""

from collections.abc import Collection, Iterable
from typing import Final

from parlour import Pick
from parlour_tarot.rules.cards import DECK, KINGS, OUDLERS, SUIT, TRUMPS, Hand, cards_in, sort_cards
from parlour_tarot.rules.violations import broken

NEVER_DISCARDED: Final = frozenset((*KINGS, *OUDLERS))
FREELY_DISCARDED: Final = frozenset(card for card in DECK if SUIT[card] < TRUMPS) - NEVER_DISCARDED


def discards(hand: Hand, size: int) -> Pick:
    free = tuple(card for card in cards_in(hand) if card in FREELY_DISCARDED)
    if len(free) >= size:
        return Pick("discard", (), size, free)
    trumps = tuple(card for card in hand[TRUMPS] if card not in NEVER_DISCARDED)
    return Pick("discard", free, size - len(free), trumps)


def shown_part(discard: Iterable[str]) -> tuple[str, ...]:
    """Return the trumps of a discard, which are shown to everyone."""
    return sort_cards(card for card in discard if SUIT[card] == TRUMPS)


def check_discard(cards: Collection[str], hand: Hand | None, size: int) -> None:
    """Refuse an illegal discard. For a hidden hand, `cards` may be only the trumps shown."""
    trumps = shown_part(cards)
    is_shown_part = hand is None and len(trumps) == len(cards) < size
    if len(cards) != size and not is_shown_part:
        raise broken("discard-size", f"That is {size}, not {len(cards)}.")
    if kept := NEVER_DISCARDED.intersection(cards):
        raise broken("discard-king-or-oudler", f"Keep {' '.join(sort_cards(kept))}.")
    if hand and trumps and (left := FREELY_DISCARDED.intersection(cards_in(hand)) - {*cards}):
        raise broken("discard-trump", f"You still hold {' '.join(sort_cards(left))}.")
