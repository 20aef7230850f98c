"""A series in words, for the terminal."""

from parlour import Event, Moved
from parlour_tarot.rules import events
from parlour_tarot.rules.bidding import CONTRACTS
from parlour_tarot.rules.scoring import BASE, PETIT_AU_BOUT, Bill, Outcome
from parlour_tarot.rules.view_fields import TarotFields


def narrate(view: TarotFields, event: Event) -> str:
    match event:
        case events.Dealt(dealer):
            return f"Seat {dealer} deals."
        case Moved(seat, move):
            return f"Seat {seat} {_action(move, view.dog_size)}."
        case events.DealVoided("petit-sec", _, seat, hand):
            return f"Seat {seat} shows a petit sec, {' '.join(hand)}. The cards are dealt again."
        case events.DealVoided(_, again):
            return f"All pass. {'The cards are dealt again' if again else 'Nobody scores'}."
        case events.ContractTaken(seat, contract):
            return f"Seat {seat} takes, with a {_spoken(contract)}."
        case events.CallImposed(card):
            return f"The call is preset: {card}."
        case events.DogShown(cards) if view.called in cards:
            alone = f"The called {view.called} is in it, so seat {view.taker} plays alone."
            return f"The dog is {' '.join(cards)}. {alone}"
        case events.DogShown(cards):
            return f"The dog is {' '.join(cards)}."
        case events.TrickWon(seat):
            return f"Seat {seat} takes {' '.join(view.tricks[-1].cards)}."
        case events.DealScored(reckoning):
            outcome, bill = reckoning.outcome, reckoning.bill
            items = " ".join(
                f"{item}: {abs(points)} to the {'attack' if points > 0 else 'defence'}."
                for item, points in itemise(outcome, bill)
            )
            shares = ", ".join(
                f"{won:+} for seat {seat}" for seat, won in enumerate(reckoning.points)
            )
            return f"{verdict(outcome, bill)} {items} The deal scores {shares}."
    return ""


def verdict(outcome: Outcome, bill: Bill) -> str:
    oudlers = "1 oudler" if outcome.oudlers == 1 else f"{outcome.oudlers} oudlers"
    return (
        f"The attack has {outcome.points:g} points and needs {bill.target} with {oudlers}: "
        f"{'made' if bill.made else 'down'} by {bill.margin}."
    )


def itemise(outcome: Outcome, bill: Bill) -> list[tuple[str, int]]:
    """The items of a bill that apply, in words."""
    times = f"× {bill.multiplier}"
    contract = _spoken(outcome.contract).capitalize()
    items = [(f"{contract}, ({BASE} + {bill.margin}) {times}", bill.contract)]
    if outcome.petit_au_bout:
        item = f"Petit au bout for the {outcome.petit_au_bout}, {PETIT_AU_BOUT} {times}"
        items.append((item, bill.petit_au_bout))
    if outcome.handfuls:
        items.append((f"Handful, {' and '.join(outcome.handfuls)}", bill.handfuls))
    if outcome.slam_announced or outcome.slam_made:
        announced = outcome.slam_announced and f"announced by the {outcome.slam_announced} and "
        made = f"made by the {outcome.slam_made}" if outcome.slam_made else "missed"
        items.append((f"Slam {announced or ''}{made}", bill.slam))
    return items


def render(view: TarotFields) -> str:
    contract = _spoken(view.contract) if view.contract else "no contract yet"
    call = f", calling {view.called}" if view.called else ""
    lines = [f"Deal {view.deal} of {view.deals}: {contract}{call}, dealt by seat {view.dealer}"]
    for seat, hand in enumerate(view.hands):
        cards = f"({view.hand_sizes[seat]} hidden)" if hand is None else " ".join(hand)
        won = sum(trick.winner == seat for trick in view.tricks)
        lines.append(
            f"Seat {seat}  total {view.scores[seat]:5}  tricks {won:2}  "
            f"{_role(view, seat):12}  {cards}"
        )
    shown = {
        "Dog": view.dog,
        "Discard": view.discard,
        **{f"Handful of seat {seat}": cards for seat, cards in enumerate(view.handfuls)},
        "Last trick": view.tricks[-1].cards if view.tricks else None,
    }
    if view.trick:
        shown[f"Trick, led by seat {view.trick.leader}"] = view.trick.cards
    if view.slam is not None:
        lines.append(f"Seat {view.slam} has announced a slam")
    lines += [f"{label}: {' '.join(cards)}" for label, cards in shown.items() if cards]
    return "\n".join(line.rstrip() for line in lines)


def _role(view: TarotFields, seat: int) -> str:
    if view.step == "bids":
        return _spoken(view.bids[seat] or "")
    return {view.taker: "taker", view.partner: "partner"}.get(seat, "")


def _spoken(contract: str) -> str:
    return contract.replace("-", " ")


def _action(move: str, dog_size: int) -> str:
    match move.split():
        case ["pass"]:
            return "passes"
        case [contract] if contract in CONTRACTS:
            return f"bids {_spoken(contract)}"
        case ["slam"]:
            return "announces a slam"
        case ["no-slam"]:
            return "announces no slam"
        case ["no-handful"]:
            return "shows no handful"
        case ["handful", *cards]:
            return f"shows a handful, {' '.join(cards)}"
        case ["call", card]:
            return f"calls {card}"
        case ["discard", *cards] if len(cards) == dog_size:
            return f"discards {' '.join(cards)}"
        case ["discard", *cards]:
            shown = f", showing {' '.join(cards)}" if cards else ""
            return f"discards {dog_size} cards{shown}"
    return f"plays {move}"
