"""A table in words, for the terminal."""

from typing import Final

from parlour import Event, Moved
from parlour_poker.rules import events
from parlour_poker.rules.view_fields import HoldemFields

_ORDINALS: Final = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def narrate(view: HoldemFields, event: Event) -> str:
    match event:
        case events.Dealt(number, button):
            return f"Hand {number} is dealt, with the button at seat {button}."
        case Moved(seat, "fold" | "check" as verb):
            return f"Seat {seat} {verb}s."
        case Moved(seat, move):
            all_in = "" if view.stacks[seat] else ", and is all in"
            return f"Seat {seat} {_verb(view, move)} {view.bets[seat]}{all_in}."
        case events.BetReturned(seat, amount):
            return f"Seat {seat} takes back {amount}, uncalled."
        case events.BoardDealt(cards):
            return f"The {view.street} is {' '.join(cards)}."
        case events.Showed(seat, cards):
            return f"Seat {seat} shows {' '.join(cards)}."
        case events.Mucked(seat):
            return f"Seat {seat} mucks."
        case events.Ranked(seat, cards, description):
            return f"Seat {seat} has {_table_words(description)} ({' '.join(cards)})."
        case events.PotWon(pot, seats, shares):
            name = f"the {_ORDINALS[pot - 1]} side pot" if pot else "the pot"
            if len(seats) == 1:
                return f"Seat {seats[0]} wins {name} of {shares[0]}."
            return f"Seats {_listed(seats)} split {name}, for {_listed(shares)}."
        case events.HandEnded(stacks):
            held = ", ".join(f"{stack} for seat {seat}" for seat, stack in enumerate(stacks))
            return f"The hand leaves {held}."
    return ""


def render(view: HoldemFields) -> str:
    pots = f" ({' + '.join(str(pot.amount) for pot in view.pots)})" if len(view.pots) > 1 else ""
    board = f": {' '.join(view.board)}" if view.board else ""
    lines = [f"Hand {view.number} of {view.hands}, pot {view.pot}{pots}, {view.street}{board}"]
    width = len(str(sum(view.stacks) + view.pot))
    for seat, status in enumerate(view.statuses):
        hidden = ["??"] * view.hole_size if status in ("playing", "all-in") else []
        cards = " ".join(view.holes[seat] or hidden)
        notes = (
            "button" if seat == view.button else "",
            "" if status == "playing" else status,
            _table_words(view.descriptions[seat] or ""),
        )
        lines.append(
            f"Seat {seat}  total {view.scores[seat]:+{width + 2}}"
            f"  stack {view.stacks[seat]:{width}}  bet {view.bets[seat]:{width}}"
            f"  {cards:{3 * view.hole_size - 1}}  {'; '.join(filter(None, notes))}"
        )
    return "\n".join(line.rstrip() for line in lines)


def _table_words(description: str) -> str:
    """Replace the evaluator's names for ranks, which events keep, with everyday ones."""
    return description.replace("Deuce", "Two").replace("Trey", "Three")


def _verb(view: HoldemFields, move: str) -> str:
    if move == "call":
        return "calls"
    is_opening = view.board and all(
        each.move in ("check", "fold") for each in view.history[-1][:-1]
    )
    return "bets" if is_opening else "raises to"


def _listed(numbers: tuple[int, ...]) -> str:
    return f"{', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"
