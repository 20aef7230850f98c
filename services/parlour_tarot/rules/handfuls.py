"""The rules for showing a handful. Trumps that the taker had to discard count towards it."""

from collections.abc import Collection, Sequence

from parlour import Pick
from parlour_tarot.rules.cards import EXCUSE, NO_SUIT, SUIT, TRUMPS, Hand
from parlour_tarot.rules.violations import broken


def handfuls(hand: Hand, discarded: tuple[str, ...], sizes: Sequence[int]) -> list[Pick]:
    trumps, offers = tuple(hand[TRUMPS]), []
    for size in sizes:
        needed = size - len(discarded)
        if needed <= len(trumps):
            offers.append(Pick("handful", discarded, needed, trumps))
        elif needed == len(trumps) + 1 and hand[NO_SUIT]:
            offers.append(Pick("handful", (*discarded, EXCUSE), len(trumps), trumps))
    return offers


def check_handful(
    cards: Collection[str], hand: Hand | None, discarded: tuple[str, ...], sizes: Sequence[int]
) -> None:
    if plain := [card for card in cards if SUIT[card] < TRUMPS]:
        raise broken("handful-not-trumps", f"{plain[0]} is not one.")
    if len(cards) not in sizes:
        simple, double, triple = sizes
        raise broken(
            "handful-size", f"That is {simple}, {double} or {triple} cards, not {len(cards)}."
        )
    if omitted := [card for card in discarded if card not in cards]:
        raise broken("handful-omits-discard", f"Add {' '.join(omitted)}.")
    if (
        hand
        and EXCUSE in cards
        and (hidden := [card for card in hand[TRUMPS] if card not in cards])
    ):
        raise broken("handful-excuse", f"Show {hidden[0]} instead.")
