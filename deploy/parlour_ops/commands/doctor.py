"""`parlour doctor`."""

import click

from parlour import ErrorCode, ParlourError
from parlour_ops import arguments
from parlour_ops.home import Home
from parlour_ops.stack.doctor import diagnose
from parlour_ops.terminal.output import print_json, print_table


@click.command()
@arguments.json_option
def doctor(as_json: bool) -> None:
    """Check this machine and its hall, say what to do, and fail on a fault."""
    findings = list(diagnose(Home.from_environment()))
    if as_json:
        print_json({"findings": findings})
    else:
        rows = ([finding.check, finding.state, finding.detail] for finding in findings)
        print_table(["Check", "State", ""], rows)
    if faults := [finding.check for finding in findings if finding.state == "fault"]:
        raise ParlourError(ErrorCode.UNWELL, f"at fault: {', '.join(faults)}")
