"""`parlour tarot`: scoring a deal that was played with real cards."""

from typing import Any

import click
import msgspec

from parlour_ops.arguments import json_option
from parlour_ops.terminal.output import print_json, print_line, print_table
from parlour_tarot.library.possible import score
from parlour_tarot.rules.bidding import CONTRACTS
from parlour_tarot.rules.scoring import HANDFULS, Outcome, Side
from parlour_tarot.rules.text import itemise, verdict

SYNONYMS = {"petite": "prise", "defense": "defence", "taker": "attack"}


class _Word(click.Choice[str]):
    """A choice as people write it: `Garde Sans`, `garde_sans`, `petite`."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        word = "-".join(str(value).lower().replace("_", " ").split())
        return super().convert(SYNONYMS.get(word, word), param, ctx)


def _points(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("write a number, such as 41 or 40.5") from None


_SIDE = _Word(["attack", "defence"])


@click.group()
def tarot() -> None:
    """French Tarot with real cards."""


@tarot.command("score")
@click.option("--contract", type=_Word(CONTRACTS), required=True, help="What the taker bid.")
@click.option("--points", type=_points, metavar="N", required=True, help="The attack's, of 91.")
@click.option("--oudlers", type=click.IntRange(0, 3), required=True, help="The attack's.")
@click.option(
    "--players", type=click.IntRange(3, 5), default=4, show_default=True, help="How many played."
)
@click.option("--alone", is_flag=True, help="At five players, the taker had no partner.")
@click.option(
    "--handful", "handfuls", type=_Word(HANDFULS), multiple=True, help="Once for each one shown."
)
@click.option("--petit-au-bout", type=_SIDE, help="The side that won the Petit in the last trick.")
@click.option("--slam-announced", type=_SIDE, help="The side that announced a slam.")
@click.option("--slam-made", type=_SIDE, help="The side that won every trick.")
@click.option(
    "--split",
    type=_Word(["federation", "equal"]),
    default="federation",
    help="Between taker and partner: two to one, which is the default, or in halves.",
)
@json_option
def score_deal(
    contract: str,
    points: float,
    oudlers: int,
    players: int,
    alone: bool,
    handfuls: tuple[str, ...],
    petit_au_bout: Side | None,
    slam_announced: Side | None,
    slam_made: Side | None,
    split: str,
    as_json: bool,
) -> None:
    """Score a deal from its contract, card points and bonuses."""
    outcome = Outcome(contract, points, oudlers, handfuls, petit_au_bout, slam_announced, slam_made)
    bill = score(outcome, players)
    has_partner = players == 5 and not alone
    scores = bill.shares(players, 0, 1 if has_partner else None, equal_split=split == "equal")
    taker, partner, defender = scores[0], scores[1] if has_partner else None, scores[-1]
    if as_json:
        shares = {"taker": taker, "partner": partner, "each_defender": defender}
        print_json(msgspec.structs.asdict(bill) | shares)
        return
    print_line(verdict(outcome, bill))
    items = [*itemise(outcome, bill), ("The deal's value", bill.unit)]
    print_table(["Item", "Points>"], [(item, f"{value:+}") for item, value in items])
    partners = f", the partner {partner:+}" if has_partner else ""
    print_line(f"The taker scores {taker:+}{partners} and each defender {defender:+}.")
