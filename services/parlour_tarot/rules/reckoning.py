"""Counting the cards when a deal is over.

By then the tricks tell everything, the partner and the cards put aside included, so a deal that
was seen from one seat is counted like any other.
"""

import msgspec

from parlour import Score
from parlour_tarot.rules.cards import EXCUSE, NUMBER, OUDLERS, PETIT, POINTS, sort_cards
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.scoring import HANDFULS, Bill, Outcome, Side, tally


class Reckoning(msgspec.Struct, frozen=True):
    """How a deal was scored."""

    taker: int
    partner: int | None
    aside: tuple[str, ...]
    """The discard, or the dog that stayed hidden."""
    outcome: Outcome
    bill: Bill
    points: tuple[Score, ...]
    """What each seat scores."""


def reckon(deal: Deal) -> Reckoning:
    assert deal.taker is not None
    assert deal.contract is not None
    variant, tricks, sides = deal.variant, deal.tricks, deal.sides()
    aside = sort_cards(set(NUMBER).difference(*(trick.cards for trick in tricks)))
    won = [card for trick in tricks if sides[trick.winner] == "attack" for card in trick.cards]
    if deal.contract != "garde-contre":
        won += aside
    winners = {sides[trick.winner] for trick in tricks}
    slam = winners.pop() if len(winners) == 1 else None
    # Half a point of the Excuse stays in its trick; the rest follows the card.
    excuse = (_owner_of_excuse(deal, sides, slam) == "attack") - (EXCUSE in won)
    outcome = Outcome(
        deal.contract,
        points=sum(map(POINTS.__getitem__, won)) + (POINTS[EXCUSE] - 0.5) * excuse,
        oudlers=len(OUDLERS.intersection(won)) + excuse,
        handfuls=tuple(
            name
            for cards in deal.handfuls
            if cards
            for name, size in zip(HANDFULS, variant.handful_sizes, strict=True)
            if len(cards) == size
        ),
        petit_au_bout=sides[tricks[-1].winner] if _is_petit_au_bout(deal) else None,
        slam_announced=None if deal.slam is None else sides[deal.slam],
        slam_made=slam,
    )
    bill, partner = tally(outcome), deal.partner()
    points = bill.shares(variant.players, deal.taker, partner, variant.equal_split)
    return Reckoning(deal.taker, partner, aside, outcome, bill, points)


def _owner_of_excuse(deal: Deal, sides: list[Side], slam: Side | None) -> Side:
    """The Excuse stays with its side. In the last trick it is lost, unless it completes a slam."""
    player = deal.player_of(EXCUSE)
    if player is None:
        return "defence" if deal.contract == "garde-contre" else "attack"
    if EXCUSE not in deal.tricks[-1].cards or sides[player] == slam:
        return sides[player]
    return "defence" if sides[player] == "attack" else "attack"


def _is_petit_au_bout(deal: Deal) -> bool:
    """When the Excuse ends a slam, the trick before it counts as the last too."""
    before, last = deal.tricks[-2:]
    excuse_won = last.cards[0] == EXCUSE and last.winner == last.leader
    return PETIT in last.cards or (excuse_won and PETIT in before.cards)
