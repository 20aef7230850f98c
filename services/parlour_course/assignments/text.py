"""An assignment's terms in words, for the terminal, the pages and the history."""

from datetime import datetime

import msgspec

from parlour._bots.sandbox.limits import Limits
from parlour._parsing.moments import moment_text
from parlour.messages.submissions import Assignment, HandIns, Submission


def time_text(terms: Assignment, moment: datetime | None) -> str:
    return moment_text(moment, terms.timezone)


def timing_text(terms: Assignment, version: Submission) -> str:
    """Say when a version counts as having been handed in."""
    timed = f"at {time_text(terms, version.submitted)}"
    return {"timed": timed, "on-time": "on time", "late": "late by an unknown time"}[version.timing]


def penalty_text(terms: Assignment, penalty: float) -> str:
    if terms.late and terms.late.is_percent:
        return f"{penalty:g} % of the mark"
    return f"{penalty:g} {'mark' if penalty == 1 else 'marks'}"


def late_policy_text(terms: Assignment) -> str:
    late = terms.late
    if late is None:
        return "not taken"
    text = "no penalty"
    if late.penalty:
        text = f"costs {penalty_text(terms, late.penalty)} for each {late.per} begun"
    if late.penalty and late.most is not None:
        text += f", and at most {penalty_text(terms, late.most)}"
    return f"{text}; taken until {time_text(terms, late.until)}" if late.until else text


def terms_lines(terms: Assignment) -> list[str]:
    options = "".join(f", {key}={value}" for key, value in terms.options.items())
    limits = msgspec.convert(terms.limits, Limits)
    return [
        f"Assignment: {terms.title}",
        f"Game: {terms.game}{f' for {terms.players}' if terms.players else ''}{options}",
        f"Clock: {terms.time.move:g} s a move, and a bank of {terms.time.bank:g} s",
        f"Deadline: {time_text(terms, terms.deadline) or 'none'}",
        f"Late work: {late_policy_text(terms)}",
        f"Packages: {', '.join(limits.packages) or 'none'}",
        f"House bots: {'allowed' if limits.house_bots else 'barred'} in a hand-in",
        (
            f"Limits: {limits.memory_mb} MB of memory, {limits.scratch_mb} MB of files, "
            f"{limits.output_mb} MB of output, {limits.processes} processes, "
            f"{limits.threads} threads"
        ),
        f"Ladder: {'on' if terms.ladder else 'off'}",
    ]


def cost_now_text(terms: Assignment, own: HandIns) -> str:
    """Tell a student what it would cost to hand in now, or later."""
    if own.penalty_now is None:
        return "Nothing more can be handed in."
    if own.penalty_now:
        return f"A version that is handed in now costs {penalty_text(terms, own.penalty_now)}."
    return f"Late work: {late_policy_text(terms)}." if terms.late and own.deadline else ""
