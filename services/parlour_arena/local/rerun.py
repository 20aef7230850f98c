"""Playing one entrant of an embedded tournament again, or a late one."""

from contextlib import chdir
from datetime import UTC, datetime
from secrets import token_hex

from parlour._bots.spec import BotSpec
from parlour._protocol.names import house_bot_of
from parlour._text import printable
from parlour.error_codes import ErrorCode
from parlour.errors import ParlourError
from parlour.messages.arena import Amendment
from parlour_arena.arena import Progress
from parlour_arena.file.sandboxing import sandbox_for
from parlour_arena.file.tournament_file import TournamentFile
from parlour_arena.local.playing import play_games
from parlour_arena.local.tournament import LocalTournament, require_sandbox_known
from parlour_arena.standings.amendments import all_entrants, require_amendable


def rerun_locally(
    local: LocalTournament,
    file: TournamentFile,
    name: str,
    reason: str,
    may_differ: bool,
    workers: int,
    progress: Progress,
) -> None:
    """The bots are those of `file`. Only this entrant's may have changed, and only if allowed."""
    tournament, first = local.tournament(), local.plan().scheduler
    require_amendable(tournament, local.amendments())
    require_sandbox_known(local.plan(), file)
    known = all_entrants(tournament.terms.entrants, local.amendments())
    named = (
        it for it in (*known, *file.terms.entrants) if it.name.casefold() == name.strip().casefold()
    )
    if (entrant := next(named, None)) is None:
        raise ParlourError(ErrorCode.BAD_TOURNAMENT, f"the file has no entrant '{printable(name)}'")
    entrants = known if entrant in known else [*known, entrant]
    bots = {it.name: bot for it, bot in zip(file.terms.entrants, file.bots, strict=True) if bot}
    held = first.provenance.hashes if first.provenance else file.hashes
    for it in (*tournament.terms.entrants, entrant):
        has_changed = it.name not in bots or held.get(it.name) != file.hashes.get(it.name)
        if has_changed and not (it == entrant and may_differ and it.name in bots):
            hint = "--latest plays it all the same" if it == entrant else "put it back as it was"
            raise ParlourError(
                ErrorCode.CHANGED, f"{it.name} is not as it was at the start; {hint}"
            )
    deals = tournament.games // first.schedule.games_per_deal
    scheduler = first.rerun(token_hex(4), entrants, entrants.index(entrant), deals)
    field, outcomes = BotSpec.parse(house_bot_of(first.terms.field) or ""), []
    sandbox = sandbox_for(file)
    with local.log.open("a", encoding="utf-8", errors="replace") as log, chdir(file.folder):
        specs = [bots.get(it.name, field) for it in entrants]
        for game in filter(None, play_games(scheduler, specs, field, workers, sandbox)):
            outcomes.append(game.outcome)
            log.writelines(f"{line}\n" for line in game.log)
            progress.show(entrant.name, len(outcomes), scheduler.games)
    amendment = Amendment(
        time=datetime.now(UTC),
        reason=reason,
        entrant=entrant,
        is_later_version=held.get(entrant.name) != file.hashes.get(entrant.name),
        rerun=scheduler.id,
    )
    local.amend(amendment, outcomes)
