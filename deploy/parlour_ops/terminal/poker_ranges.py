"""A range of hold'em in the terminal, hand by hand."""

from collections.abc import Mapping
from typing import Final

import click

from parlour._text import plural
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_poker import HandEquity, card_name
from parlour_poker.evaluator.grid import GRID, equities_by_cell, weights_by_cell
from parlour_poker.evaluator.ranges import Combo

_ALL_HANDS: Final = 1326
_LAYOUT: Final = "Suited hands are above the diagonal, and offsuit hands below."


def name_of(combo: Combo) -> str:
    return "".join(map(card_name, combo))


def print_range(weights: Mapping[Combo, float]) -> None:
    _print_grid(weights_by_cell(weights))
    total = sum(weights.values())
    weighed = f", weighing {total:,.6g}" if total != len(weights) else ""
    print_line(f"How much of each hand it holds, in %. {_LAYOUT}")
    print_line(f"{plural(len(weights), 'combo')}{weighed}: {total / _ALL_HANDS:.1%} of all hands.")


def print_hands_as_json(hands: Mapping[Combo, HandEquity]) -> None:
    cells = equities_by_cell(hands)
    by_name = {name_of(combo): hand._asdict() for combo, hand in hands.items()}
    print_json({"hands": by_name, "grid": [[cells.get(name) for name in row] for row in GRID]})


def print_hands(
    hands: Mapping[Combo, HandEquity], player: int, seed: int, *, as_grid: bool, as_list: bool
) -> None:
    if as_list:
        rows = []
        for combo, hand in sorted(hands.items(), key=lambda item: -item[1].equity):
            shares = hand.equity, hand.win, hand.tie, hand.frequency
            rows.append([name_of(combo), *(f"{share:.2%}" for share in shares)])
        print_table(["hand", "equity>", "wins>", "ties>", "held>"], rows)
    if as_grid:
        _print_grid(equities_by_cell(hands))
        print_line(f"Equity in %. {_LAYOUT}")
    whole = sum(hand.equity * hand.frequency for hand in hands.values())
    print_line(f"Player {player + 1} has {whole:.2%} over {plural(len(hands), 'combo')}.")
    if all(hand.exact for hand in hands.values()):
        print_line("Exact.")
    else:
        error = max(hand.error for hand in hands.values())
        print_line(f"Sampled with seed {seed}. No hand's standard error is above {error:.2%}.")


def _print_grid(shares: Mapping[str, float]) -> None:
    """Print each row as a line of names and a line of figures, so that it fits in 80 columns."""
    for row in GRID:
        click.echo("".join(click.style(f"{name:>6}", dim=name not in shares) for name in row))
        click.echo("".join(_figure(shares.get(name)) for name in row))


def _figure(share: float | None) -> str:
    if share is None:
        return click.style(f"{'.':>6}", dim=True)
    colour = "green" if share >= 0.6 else "yellow" if share >= 0.4 else "red"
    return click.style(f"{100 * share:6.1f}", fg=colour, bold=True)
