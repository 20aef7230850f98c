"""The keys of a tournament's file that set an assignment's deadline and its late policy."""

import re
from typing import Any, Final, NamedTuple, Self

from msgspec.structs import replace

from parlour._parsing.moments import parse_moment, zone_name
from parlour.messages.submissions import Assignment, LatePolicy
from parlour_arena.file.toml_file import fault, tidy_keys
from parlour_arena.schedule.terms import prefix_errors

ASSIGNMENT_KEYS: Final = ("assignment", "deadline", "timezone", "late")
_LATE_KEYS: Final = ("per_day", "per_hour", "most", "until")
_AMOUNT: Final = re.compile(r"(\d{1,6}(?:[.,]\d{1,6})?)\s*(%|marks?|points?)?")


class AssignmentKeys(NamedTuple):
    """Times stay text until the assignment's time zone is known."""

    name: str = ""
    deadline: str | None = None
    timezone: str | None = None
    late: LatePolicy | None = None
    late_until: str = ""

    @classmethod
    def take_from(cls, values: dict[str, Any]) -> Self:
        """Remove these keys from a file's values."""
        name, deadline, timezone, table = (values.pop(key, None) for key in ASSIGNMENT_KEYS)
        with prefix_errors("timezone"):
            timezone = None if timezone is None else zone_name(str(timezone))
        with prefix_errors("late"):
            late = None if table is None else tidy_keys(table, _LATE_KEYS)
            policy, until = None if late is None else _policy(late), (late or {}).get("until", "")
        deadline = None if deadline is None else str(deadline)
        keys = cls(str(name or ""), deadline, timezone, policy, str(until))
        keys.applied_to(Assignment(game=""))  # so that a time that cannot be read is refused now
        return keys

    def applied_to(self, terms: Assignment) -> Assignment:
        """A file that gives no deadline, or no time zone, leaves the assignment's as it is."""
        zone = terms.timezone if self.timezone is None else self.timezone
        with prefix_errors("late.until"):
            until = parse_moment(self.late_until, zone=zone) if self.late_until else None
        terms = replace(terms, timezone=zone, late=self.late and replace(self.late, until=until))
        with prefix_errors("deadline"):
            return terms if self.deadline is None else with_deadline(terms, self.deadline)


def with_deadline(terms: Assignment, typed: str) -> Assignment:
    is_none = typed.strip().lower() == "none"
    return replace(terms, deadline=None if is_none else parse_moment(typed, zone=terms.timezone))


def _policy(values: dict[str, Any]) -> LatePolicy:
    rates = [key for key in ("per_day", "per_hour") if key in values]
    if len(rates) != 1:
        raise fault("give either per_day or per_hour; a penalty of 0 takes late work for free")
    penalty, is_percent = _amount(rates[0], values[rates[0]])
    most, most_is_percent = _amount("most", values["most"]) if "most" in values else (None, None)
    if most_is_percent not in (None, is_percent):
        raise fault(f'write both {rates[0]} and most in marks, or both as in "10%"')
    per: Any = rates[0].removeprefix("per_")
    return LatePolicy(penalty=penalty, per=per, most=most, is_percent=is_percent)


def _amount(key: str, value: object) -> tuple[float, bool]:
    """Return a penalty, and whether it is a percentage."""
    found = _AMOUNT.fullmatch(str(value).strip().lower())
    if found is None:
        raise fault(f'{key}: write a number of marks, or a percentage such as "10%"')
    return float(found[1].replace(",", ".")), found[2] == "%"
