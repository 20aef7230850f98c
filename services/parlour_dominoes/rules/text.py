"""A series in words, for the terminal."""

from parlour import Event, Moved
from parlour_dominoes.rules.cards import NATURAL_RANKS, SUIT_NAMES, SUITS
from parlour_dominoes.rules.events import DealScored, Dealt, TrickWon, WentOut
from parlour_dominoes.rules.scoring import CONTRACTS
from parlour_dominoes.rules.view_fields import GuillotineFields


def narrate(view: GuillotineFields, event: Event) -> str:
    match event:
        case Dealt(dealer):
            return f"Seat {dealer} deals."
        case Moved(seat, "pass"):
            return f"Seat {seat} passes."
        case Moved(seat, move) if move in CONTRACTS:
            return f"Seat {seat} picks {move.title()}."
        case Moved(seat, card) if view.spinner and len(view.played) == 1:
            return f"Seat {seat} plays {card}, the spinner."
        case Moved(seat, card):
            return f"Seat {seat} plays {card}{' and may carry on' if view.in_run else ''}."
        case TrickWon(seat, points):
            return f"Seat {seat} takes {' '.join(view.last_trick)} for {points:+}."
        case WentOut(seat, points):
            return f"Seat {seat} is out, for {points:+}."
        case DealScored(points):
            shares = ", ".join(f"{each:+} for seat {seat}" for seat, each in enumerate(points))
            return f"The deal scores {shares}."
    return ""


def render(view: GuillotineFields) -> str:
    contract = view.contract.title() if view.contract else "no contract yet"
    lines = [f"Deal {view.deal} of {view.deals}: {contract}, dealt by seat {view.dealer}"]
    for seat, hand in enumerate(view.hands):
        cards = " ".join(["??"] * view.hand_sizes[seat] if hand is None else hand)
        lines.append(
            f"Seat {seat}  total {view.scores[seat]:4}  deal {view.points[seat]:+4}  {cards}"
        )
    if view.trick:
        lines.append(f"Trick: {' '.join(view.trick)}")
    if view.spinner:
        lines += _columns(view)
    return "\n".join(line.rstrip() for line in lines)


def _columns(view: GuillotineFields) -> list[str]:
    lines = ["".join(f"{SUIT_NAMES[suit]:>10}" for suit in SUITS)]
    for rank in reversed(NATURAL_RANKS):
        cells = (rank + suit if rank + suit in view.columns[suit] else "." for suit in SUITS)
        note = "  spinner" if rank == view.spinner else ""
        lines.append("".join(f"{cell:>10}" for cell in cells) + note)
    return lines
