"""`parlour poker`."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

import parlour_poker
from parlour._text import plural
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour_ops.arguments import json_option
from parlour_ops.commands.poker_export import export
from parlour_ops.kernels import note_missing_kernels
from parlour_ops.output import print_json, print_line, print_table
from parlour_poker._answers import described_hand, equity_result
from parlour_poker._equity import MAX_SAMPLES, SAMPLES


@click.group()
def poker() -> None:
    """Value poker hands, and work out their chances."""
    note_missing_kernels()


poker.add_command(export)


@poker.command("eval")
@click.argument("cards", nargs=-1, required=True)
@json_option
def evaluate(cards: tuple[str, ...], as_json: bool) -> None:
    """Name the best hand among five CARDS or more, such as Ks 4h 4d Kc 4s."""
    with _refusing_bad_cards():
        hand = described_hand(cards)
    if as_json:
        print_json(hand)
    else:
        print_line(f"{hand.description}: {' '.join(hand.cards)} (value {hand.value})")


@poker.command()
@click.argument("hands", metavar="HAND...", nargs=-1, required=True)
@click.option("--board", default="", metavar="CARDS", help="The flop, turn and river so far.")
@click.option("--dead", default="", metavar="CARDS", help="Cards that are out of the deck.")
@click.option("--exact/--sampled", default=None, help="Default: exact where that is quick.")
@click.option(
    "--samples",
    type=click.IntRange(1, MAX_SAMPLES),
    default=SAMPLES,
    show_default=True,
    help="Deals to try, if it is sampled.",
)
@click.option("--seed", default=0, show_default=True, help="Decides those deals.")
@json_option
def equity(
    hands: tuple[str, ...],
    board: str,
    dead: str,
    exact: bool | None,
    samples: int,
    seed: int,
    as_json: bool,
) -> None:
    """Show each player's share of the pot in hold'em.

    Give 2 to 9 hands, each one argument: two cards (AhKh) or a range ("QQ+, ATs+", random).
    """
    with _refusing_bad_cards():
        result = parlour_poker.equity(hands, board, dead, exact=exact, samples=samples, seed=seed)
    if as_json:
        print_json(equity_result(result))
        return
    headings = ["hand", "equity>", "wins>", "ties>"]
    columns = [result.equity, result.win, result.tie]
    if not result.exact:
        headings.append("standard error>")
        columns.append(result.error)
    percentages = ([f"{fraction:.2%}" for fraction in column] for column in columns)
    print_table(headings, zip(hands, *percentages, strict=True))
    print_line("Exact." if result.exact else f"From {plural(samples, 'sample')}, with seed {seed}.")


@contextmanager
def _refusing_bad_cards() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ParlourError(ErrorCode.BAD_CARDS, str(error)) from None
