"""`parlour poker`."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

import parlour_poker
from parlour import ErrorCode, ParlourError
from parlour._text import plural
from parlour_ops.arguments import json_option
from parlour_ops.commands.poker_export import export
from parlour_ops.terminal import poker_ranges
from parlour_ops.terminal.kernels import note_missing_kernels
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_poker.evaluator.answers import equity_result, held_hand
from parlour_poker.evaluator.equity import MAX_SAMPLES, SAMPLES
from parlour_poker.evaluator.range_equity import RANGE_SAMPLES


@click.group()
def poker() -> None:
    """Value poker hands, and work out their chances."""
    note_missing_kernels()


poker.add_command(export)


@poker.command("eval")
@click.argument("cards", nargs=-1, required=True)
@click.option("--board", default="", metavar="CARDS", help="Shared cards, beside CARDS.")
@click.option("--omaha", is_flag=True, help="Use exactly two of CARDS, and three of the board.")
@json_option
def evaluate(cards: tuple[str, ...], board: str, omaha: bool, as_json: bool) -> None:
    """Name the best hand among five CARDS or more, such as Ks 4h 4d Kc 4s."""
    if omaha and not board:
        raise click.UsageError("with --omaha, give the hole as CARDS and the rest as --board")
    with _refusing_bad_cards():
        if board and not omaha and len(parlour_poker.parse_cards(cards)) > 2:
            raise click.UsageError("a hole has two cards in hold'em; for Omaha, add --omaha")
        hand = held_hand(cards, board, omaha=omaha)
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
    help=f"Deals to try, if it is sampled. Default: {SAMPLES:,}, or {RANGE_SAMPLES:,} by hand.",
)
@click.option("--seed", default=0, show_default=True, help="Decides those deals.")
@click.option("--grid", is_flag=True, help="Show the equity of each kind of hand in a range.")
@click.option("--each", is_flag=True, help="List the equity of each pair of cards in a range.")
@click.option(
    "--player",
    type=click.IntRange(1, 9),
    help="Whose range those two show, from 1. Default: the first with more than one hand.",
)
@json_option
def equity(
    hands: tuple[str, ...],
    board: str,
    dead: str,
    exact: bool | None,
    samples: int | None,
    seed: int,
    grid: bool,
    each: bool,
    player: int | None,
    as_json: bool,
) -> None:
    """Show each player's share of the pot in hold'em or Omaha.

    Give 2 to 9 hands, each one argument: two cards (AhKh) or a range ("QQ+, ATs+", random).
    For Omaha, give four or five cards (AhKhQdJd) or random.
    """
    if grid or each:
        samples = samples or RANGE_SAMPLES
        with _refusing_bad_cards():
            index = _whose_range(hands, player)
            by_hand = parlour_poker.equity_by_hand(
                hands, board, dead, player=index, exact=exact, samples=samples, seed=seed
            )
        if as_json:
            poker_ranges.print_hands_as_json(by_hand)
        else:
            poker_ranges.print_hands(by_hand, index, seed, as_grid=grid, as_list=each)
        return
    if player:
        raise click.UsageError("--player goes with --grid or --each")
    samples = samples or SAMPLES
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


@poker.command("range")
@click.argument("terms", metavar="RANGE", nargs=-1, required=True)
@json_option
def show_range(terms: tuple[str, ...], as_json: bool) -> None:
    """Show what a RANGE holds, such as 15% or "0.5(AA), KK"."""
    with _refusing_bad_cards():
        weights = parlour_poker.parse_range(" ".join(terms))
    if as_json:
        print_json({poker_ranges.name_of(combo): weight for combo, weight in weights.items()})
    else:
        poker_ranges.print_range(weights)


def _whose_range(hands: tuple[str, ...], player: int | None) -> int:
    if player is None:
        return next((index for index, hand in enumerate(hands) if _is_wide(hand)), 0)
    if player > len(hands):
        raise click.UsageError(f"give a --player from 1 to {len(hands)}")
    return player - 1


def _is_wide(hand: str) -> bool:
    try:
        return len(parlour_poker.parse_range(hand)) > 1
    except ValueError:
        return False  # the calculation says what is wrong


@contextmanager
def _refusing_bad_cards() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ParlourError(ErrorCode.BAD_CARDS, str(error)) from None
