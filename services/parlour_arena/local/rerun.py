"""Playing one entrant of an embedded tournament again, or a late one."""

from contextlib import chdir
from datetime import UTC, datetime
from secrets import token_hex

from parlour import ErrorCode, ParlourError
from parlour._bots.spec import BotSpec
from parlour._protocol.names import house_bot_of
from parlour._text import printable
from parlour.messages.arena import Amendment
from parlour_arena.arena import Appeal, Progress
from parlour_arena.file.sandboxing import sandbox_for
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.local.playing import play_games
from parlour_arena.local.tournament import LocalTournament, require_sandbox_known
from parlour_arena.standings.amendments import (
    all_entrants,
    find_entrant,
    no_versions,
    require_amendable,
    rerun_scheduler,
)


def rerun_locally(local: LocalTournament, appeal: Appeal, workers: int, progress: Progress) -> None:
    """Play the bots of the appeal's file. Only the entrant's own may have changed since."""
    if appeal.version is not None:
        raise no_versions(appeal.entrant)
    if appeal.file is None:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, "without a hall, give the tournament's file")
    file, plan, tournament = TournamentFile.read(appeal.file), local.plan(), local.tournament()
    require_amendable(tournament, local.amendments())
    require_sandbox_known(plan, file)
    known = all_entrants(tournament.terms.entrants, local.amendments())
    if (entrant := find_entrant([*known, *file.terms.entrants], appeal.entrant)) is None:
        message = f"the file has no entrant '{printable(appeal.entrant)}'"
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, message)
    bots = {each.name: bot for each, bot in zip(file.terms.entrants, file.bots, strict=True) if bot}
    held = plan.scheduler.provenance.hashes if plan.scheduler.provenance else file.hashes
    changed = {name for name in bots if held.get(name) != file.hashes.get(name)}
    amendment = Amendment(
        time=datetime.now(UTC),
        reason=appeal.reason,
        entrant=entrant,
        is_later_version=entrant.name in changed,
        rerun=token_hex(4),
    )
    scheduler = rerun_scheduler(tournament, plan.scheduler, [*local.amendments(), amendment])
    for each in (*tournament.terms.entrants, entrant):
        may_differ = each == entrant and appeal.latest
        if each.name not in bots or (each.name in changed and not may_differ):
            hint = "an appeal is played against the first opponents, so put it back as it was"
            if each == entrant:
                hint = "--latest plays it all the same"
            raise ParlourError(
                ErrorCode.CHANGED, f"{each.name} is not as it was at the start; {hint}"
            )
    field, outcomes = BotSpec.parse(house_bot_of(tournament.terms.field) or ""), []
    specs = [bots.get(each.name, field) for each in scheduler.terms.entrants]
    with local.log.open("a", encoding="utf-8", errors="replace") as log, chdir(file.folder):
        for game in filter(None, play_games(scheduler, specs, field, workers, sandbox_for(file))):
            outcomes.append(game.outcome)
            log.writelines(f"{line}\n" for line in game.log)
            progress.show(entrant.name, len(outcomes), scheduler.games)
    local.amend(amendment, outcomes)
