"""Applies one event to a deal, and returns the event with its cards named and sorted."""

from collections.abc import Collection
from random import Random

from parlour import IllegalMove
from parlour_tarot.library import events
from parlour_tarot.library.players import player_name
from parlour_tarot.rules.cards import hand_of, read_card, sort_cards
from parlour_tarot.rules.counter import Counter
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.imputation import impute
from parlour_tarot.rules.variant import PLAYERS, Variant, check_petit_sec
from parlour_tarot.rules.violations import broken


def set_up(event: events.SetupEvent) -> Variant:
    if type(event.players) is not int or event.players not in PLAYERS:
        raise IllegalMove("bad-setup", "Tarot is for three, four or five players.")
    if event.with_call and event.players != 5:
        raise IllegalMove("bad-setup", "A partner is called only at five players.")
    return Variant(event.players, event.with_call, event.lead_called_suit, event.equal_split)


def deal_cards(
    variant: Variant, event: events.DealEvent | events.DealAllEvent
) -> tuple[Deal, events.GameEvent]:
    if isinstance(event, events.DealAllEvent):
        whole = variant.packets(event.owners if isinstance(event.owners, Collection) else ())
        variant.check_packets(whole)
        check_petit_sec(whole[:-1])
        return Deal.begin(variant, 0, whole), events.DealAllEvent.of(whole)
    cards, size = _read_cards(event.cards), 0
    if event.player is not None:
        variant.check_seat(event.player)
        size = variant.hand_size
    if not len(set(cards)) == len(cards) == size:
        raise IllegalMove("bad-deal", f"This player is dealt {size} different cards.")
    check_petit_sec([cards])
    packets = [cards if place == event.player else None for place in range(variant.players + 1)]
    return Deal.begin(variant, 0, packets), events.DealEvent(event.player, cards)


def advance(before: Deal, event: events.GameEvent) -> tuple[Deal, events.GameEvent]:
    """Return the deal after the event, and the tidied event. `before` is not changed."""
    deal = before.copy()
    match event:
        case events.BidEvent(bid):
            deal.bid(bid)
            return deal, event
        case events.DeclarationEvent(slam):
            deal.declare(slam)
            return deal, event
        case events.CallEvent(card):
            event = events.CallEvent(name := read_card(card))
            deal.call(name)
        case events.DogEvent(cards):
            event = events.DogEvent(names := _read_cards(cards))
            _check_dog(before, names)
            deal.show_dog(names)
        case events.DiscardEvent(cards):
            event = events.DiscardEvent(names := _read_cards(cards))
            deal.discard(names)
            _check_unseen_hand(before, names)
        case events.HandfulEvent(cards):
            event = events.HandfulEvent(names := _read_cards(cards))
            if deal.step != "handful":
                raise IllegalMove(
                    "wrong-step", "A handful is shown once, just before your first card."
                )
            deal.show_handful(names)
            _check_unseen_hand(before, set(names) - set(deal.discarded_trumps(deal.actor)))
        case events.CardEvent(card):
            event = events.CardEvent(name := read_card(card))
            if deal.step == "handful":
                deal.show_handful(())
            deal.play(name)
            _check_unseen_card(before, name)
    if None in deal.hands:
        _check_some_deal_fits(deal, event)
    return deal, event


def _read_cards(cards: Collection[str | int]) -> tuple[str, ...]:
    if not isinstance(cards, Collection):
        raise broken("unknown-card", "Give a list of them.")
    return sort_cards(map(read_card, cards.split() if isinstance(cards, str) else cards))


def _check_dog(deal: Deal, cards: tuple[str, ...]) -> None:
    size, counter = deal.variant.dog_size, Counter(deal)
    if not len(set(cards)) == len(cards) == size:
        raise IllegalMove("bad-dog", f"The dog has {size} different cards.")
    for card in cards:
        if not counter.may_hold(counter.aside, card):
            raise IllegalMove("bad-dog", f"{card} was dealt to a player, and not to the dog.")


def _check_unseen_hand(deal: Deal, cards: Collection[str]) -> None:
    if deal.hands[deal.actor] is None and cards:
        counter = Counter(deal)
        for card in sort_cards(cards):
            if not counter.may_hold(deal.actor, card):
                detail = f"From what has been seen, {player_name(deal.actor)} cannot hold {card}."
                raise broken("card-not-held", detail)


def _check_unseen_card(deal: Deal, card: str) -> None:
    """Check a card from a hidden hand against the cards that the hand is known to hold."""
    if deal.hands[deal.actor] is None:
        _check_unseen_hand(deal, [card])
        hand = hand_of({card, *Counter(deal).known(deal.actor)})
        if card not in deal.trick.playable(hand):
            raise deal.trick.refusal(hand, card)


def _check_some_deal_fits(deal: Deal, event: events.GameEvent) -> None:
    try:
        impute(deal, Counter(deal), Random(0))
    except ValueError:
        if isinstance(event, events.CallEvent):
            raise broken("call-not-allowed", "The taker cannot hold all of those.") from None
        raise IllegalMove(
            "contradiction", "No hand that fits what has been seen would allow this."
        ) from None
