"""Hand-ins, for people: one student's versions, their assignments, and the whole class."""

from collections import Counter

from parlour._text import plural
from parlour.messages.submissions import Assignment, HandIns, HandInsListed, Submission
from parlour_course.assignments.text import cost_now_text, penalty_text, time_text
from parlour_ops.terminal.output import print_line, print_table


def verdict_text(terms: Assignment, own: HandIns, submission: Submission) -> str:
    name = f"Version {submission.version}"
    kept = f"Version {own.active} stays active." if own.active else "No version is active."
    if submission.state != "accepted":
        outcome = "could not be tried" if submission.is_halls_fault else "failed"
        return f"{name} {outcome}: {submission.verdict.rstrip('.')}. {kept}"
    if own.active != submission.version:
        return f"{name} is accepted, and does not count. {kept}"
    late = f" It is late, which costs {penalty_text(terms, own.penalty)}." if own.penalty else ""
    return f"{name} is accepted, and active: {submission.verdict}.{late}"


def place_text(ahead: int) -> str:
    return f"It waits for its trial, with {plural(ahead, 'other')} ahead of it."


def status_text(own: HandIns) -> str:
    mark = "" if own.mark is None else f" {own.mark:g}"
    return f"{own.status}{mark}; {own.note}" if own.note else f"{own.status}{mark}"


def print_versions(terms: Assignment, own: HandIns) -> None:
    rows = []
    for submission in own.versions:
        state = "active" if submission.version == own.active else _state(submission)
        when, short_hash = time_text(terms, submission.submitted), submission.digest[:12]
        rows.append(
            [submission.version, when, submission.by, short_hash, state, submission.verdict]
        )
    print_table(["Version>", "Handed in", "By", "Hash", "State", "Verdict"], rows)
    print_line(f"{terms.title}, {own.owner}: {status_text(own)}.")
    if own.trials_ahead:
        print_line(place_text(own.trials_ahead))
    if own.team:
        print_line(f"The team {own.team} also has {', '.join(own.teammates) or 'nobody'}.")
    if own.deadline:
        print_line(
            f"The deadline is {time_text(terms, own.deadline)}. {cost_now_text(terms, own)}".strip()
        )
    if own.versions:
        print_line(f"`parlour submissions log {own.trial_log}N` shows the trial of version N.")


def print_assignments(assignments: list[tuple[Assignment, HandIns]], *, is_staff: bool) -> None:
    headings = ["Course", "Assignment", "Game", "Deadline", "Status"]
    rows = [
        [terms.course, terms.title, terms.game, time_text(terms, own.deadline), status_text(own)]
        for terms, own in assignments
    ]
    shown = slice(-1 if is_staff else None)
    print_table(headings[shown], (row[shown] for row in rows))


def print_class(listed: HandInsListed) -> None:
    terms, rows = listed.assignment, []
    due = terms.deadline
    for own in listed.hand_ins:
        student, last = listed.students.get(own.owner), own.versions[-1] if own.versions else None
        status = own.status if student or own.status == "left" else "staff"
        mark = "" if own.mark is None else f"{own.mark:g}"
        latest = (
            f"{last.version} {_state(last)}, {time_text(terms, last.submitted)}" if last else ""
        )
        extension = time_text(terms, own.deadline) if own.deadline != due else ""
        who = own.owner, student.section if student else "", own.team
        rows.append([*who, status, mark, own.active or "", latest, extension, own.note])
    headings = ["Account", "Section", "Team", "Status", "Mark>", "Active>", "Latest", "Extension"]
    headings.append("Note")
    used = [at for at in range(len(headings)) if at == 0 or any(row[at] != "" for row in rows)]
    print_table([headings[at] for at in used], ([row[at] for at in used] for row in rows))
    counts = Counter(own.status for own in listed.hand_ins if own.owner in listed.students)
    totals = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    title = terms.title
    print_line(
        f"{title}: {totals or 'no students'}. The deadline is {time_text(terms, due) or 'not set'}."
    )


def _state(version: Submission) -> str:
    if version.is_withdrawn:
        return "withdrawn"
    return "not tried" if version.is_halls_fault else version.state
