"""An assignment's teams. Each member's hand-ins stay their own, so a team can change at any time.

teams:ASSIGNMENT   hash  account -> its Team
"""

from collections.abc import Mapping

import msgspec

from parlour._store.transaction import Transaction


class Team(msgspec.Struct, frozen=True):
    name: str
    members: list[str]


def teams_key(assignment_id: str) -> str:
    return f"teams:{assignment_id}"


async def load_team(transaction: Transaction, assignment_id: str, account: str) -> Team | None:
    return await transaction.get(teams_key(assignment_id), account, Team) if assignment_id else None


async def load_teams(transaction: Transaction, assignment_id: str) -> dict[str, Team]:
    """Return the team of each account that has one."""
    return await transaction.store.decoded(teams_key(assignment_id), Team)


def regrouped(before: Mapping[str, Team], teams: Mapping[str, list[str]]) -> dict[str, Team]:
    """Return each account's team once `teams` are set. Their members leave any other team."""
    replaced = set(map(str.casefold, teams))
    moved = {account for members in teams.values() for account in members}
    kept = {
        team.name: [account for account in team.members if account not in moved]
        for team in before.values()
        if team.name.casefold() not in replaced
    }
    return {
        account: Team(name, sorted(members))
        for name, members in {**kept, **teams}.items()
        for account in members
    }


def save_teams(
    transaction: Transaction,
    assignment_id: str,
    before: Mapping[str, Team],
    after: Mapping[str, Team],
) -> None:
    for account in before.keys() - after.keys():
        transaction.delete(teams_key(assignment_id), account)
    for account, team in after.items():
        if before.get(account) != team:
            transaction.put(teams_key(assignment_id), account, team)
