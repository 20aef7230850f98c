"""`parlour privacy`."""

import click
from msgspec.structs import replace

from parlour.messages import Done
from parlour.messages.accounts import GetPrivacy, PrivacyFound, SetPrivacy
from parlour_ops import hall
from parlour_ops.terminal.output import print_line

_STATE = click.Choice(["open", "closed"], case_sensitive=False)


@click.command()
@click.option("--visitors", type=_STATE, help="Whether those who are not signed in may look.")
@click.option("--results", type=_STATE, help="Whether players see standings and others' games.")
@click.option("--guests", type=_STATE, help="Whether a host may let in people with no account.")
@hall.url_option
def privacy(url: str, **states: str | None) -> None:
    """Show what the hall shows, or as the operator change it."""
    found = hall.ask(url, GetPrivacy(), PrivacyFound).privacy
    if changes := {key: state == "open" for key, state in states.items() if state}:
        found = replace(found, **changes)
        hall.ask(url, SetPrivacy(privacy=found, decides_visitors="visitors" in changes), Done)
    print_line(f"To visitors, the hall is {'open' if found.visitors else 'closed'}.")
    print_line(f"Standings and others' games are {'open' if found.results else 'closed'}.")
    print_line(f"To guests, the hall is {'open' if found.guests else 'closed'}.")
