"""The ladder: the active submissions play on, and each version has a rating of its own."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime
from secrets import token_hex
from typing import Final

import msgspec

from parlour import Record, find_game
from parlour._house.bots import default_bot
from parlour._protocol.names import house_player
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._statistics.rating import FIRST_MU, FIRST_SIGMA, rate, shown_rating
from parlour._store.store import Store
from parlour._store.stored_accounts import all_accounts
from parlour._store.stored_games import load_spec, owners_key
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour.luck import game_secret
from parlour.messages.submissions import Assignment, LadderFound, RatingPoint
from parlour.registry import engine_names
from parlour_course.hand_ins.stored import ASSIGNMENTS, Skill, StoredAssignment, StoredHandIns

MAX_POINTS: Final = 200
GAMES_LOOKED_AT: Final = 20
"""How many of each engine's games are checked to see whether people are playing."""

_NEW: Final = Skill(FIRST_MU, FIRST_SIGMA)


async def _entrants(store: Store, game: str) -> list[StoredHandIns]:
    names = {account.name for account in await all_accounts(store)}
    everyone = await StoredHandIns.load_all(store, game)
    return [entrant for owner, entrant in everyone.items() if entrant.choices and owner in names]


def _skill(entrant: StoredHandIns) -> Skill:
    return entrant.skills.get(entrant.active() or 0, _NEW)


async def open_ladders(store: Store) -> list[Assignment]:
    stored = await store.decoded(ASSIGNMENTS, StoredAssignment)
    return [each.assignment for each in stored.values() if each.assignment.ladder]


async def next_game(store: Store, assignments: Sequence[Assignment]) -> RunnerJob | None:
    playable = [
        (assignment, entrants)
        for assignment in assignments
        if (entrants := await _entrants(store, assignment.game))
    ]
    if not playable:
        return None
    assignment, entrants = random.choice(playable)
    game = find_game(assignment.game)
    players = game.read_players(assignment.players)
    chosen = choose(entrants, players, random.Random())
    versions = {entrant.owner: entrant.active() or 0 for entrant in chosen}
    names = [*versions, *[house_player(default_bot(game))] * (players - len(versions))]
    spec = GameSpec(
        id=token_hex(8),
        game=game.name,
        options=msgspec.to_builtins(game.read_options(assignment.options)),
        seating=Seating([Attendee(name) for name in random.sample(names, players)]),
        secret=game_secret(None),
        started=datetime.now(UTC),
        time=assignment.time,
        rated=True,
    )
    return RunnerJob(id=spec.id, game=game.name, versions=versions, spec=spec, is_ladder=True)


def choose(entrants: list[StoredHandIns], count: int, rng: random.Random) -> list[StoredHandIns]:
    """Choose versions that have not played first, then favour those with uncertain ratings."""

    def claim(entrant: StoredHandIns) -> tuple[bool, float]:
        skill = _skill(entrant)
        return skill.games > 0, rng.expovariate(skill.sigma**2)

    return sorted(entrants, key=claim)[:count]


async def are_people_playing(store: Store) -> bool:
    """Return whether a lenient table is in play, since those are the tables that people use."""
    for engine in engine_names():
        for game_id in await store.redis.hrandfield(owners_key(engine), GAMES_LOOKED_AT):
            if (spec := await load_spec(store, game_id.decode())) and not spec.strict:
                return True
    return False


async def count_game(transaction: Transaction, job: RunnerJob, record: Record) -> None:
    """Update the ratings after a game. A house bot always has the rating of a new version."""
    if record.aborted:
        return
    entrants = {
        name: await StoredHandIns.load(transaction, job.game, name) for name in job.versions
    }
    before = [
        entrants[name].skills.get(job.versions[name], _NEW) if name in entrants else _NEW
        for name in record.players
    ]
    places = [seat.place or 1 for seat in record.result().seats]
    after = rate([(skill.mu, skill.sigma) for skill in before], places)
    for name, old, (mu, sigma) in zip(record.players, before, after, strict=True):
        if (entrant := entrants.get(name)) and entrant.versions:
            entrant.skills[job.versions[name]] = skill = Skill(mu, sigma, old.games + 1)
            points = [*entrant.ratings, _point(job.versions[name], skill)]
            entrant.ratings = points if len(points) <= MAX_POINTS else points[::2]
            entrant.save(transaction)


def _point(version: int, skill: Skill) -> RatingPoint:
    rating = round(shown_rating(skill.mu, skill.sigma), 3)
    return RatingPoint(datetime.now(UTC), version, skill.games, rating, round(skill.sigma, 3))


async def find_ladder(store: Store, game: str) -> LadderFound:
    points = {
        entrant.owner: _point(entrant.active() or 0, _skill(entrant))
        for entrant in await _entrants(store, game)
    }
    return LadderFound(ratings=dict(sorted(points.items(), key=lambda pair: -pair[1].rating)))
