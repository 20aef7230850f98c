"""The ladder: the active submissions play on, and each version has a rating of its own."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime
from secrets import token_hex
from typing import Final, NamedTuple

import msgspec

from parlour import Record, find_game
from parlour._house.bots import default_bot
from parlour._protocol.names import house_player
from parlour._referee.journal import Attendee, GameSpec, Seating
from parlour._statistics.rating import FIRST_MU, FIRST_SIGMA, rate, shown_rating
from parlour._store.store import Store
from parlour._store.stored_games import load_spec, owners_key
from parlour._store.stored_jobs import RunnerJob
from parlour._store.transaction import Transaction
from parlour.luck import game_secret
from parlour.messages.courses import Course
from parlour.messages.submissions import LadderFound, RatingPoint
from parlour.registry import engine_names
from parlour_course.assignments.finding import Found
from parlour_course.assignments.stored import StoredAssignment, assignments_of, load_assignment
from parlour_course.courses.stored import load_class, nicknames_in, stored_courses
from parlour_course.hand_ins.stored import Skill
from parlour_course.hand_ins.work import Work

MAX_POINTS: Final = 200
GAMES_LOOKED_AT: Final = 20
"""How many of each engine's games are checked to see whether people are playing."""

_NEW: Final = Skill(FIRST_MU, FIRST_SIGMA)


class Ladder(NamedTuple):
    course: Course
    assignment: StoredAssignment


class Entrant(NamedTuple):
    """The active version of a student, or of a team for which `account` sits."""

    account: str
    team: str
    version: int
    skill: Skill


async def _entrants(transaction: Transaction, ladder: Ladder) -> list[Entrant]:
    students = (await load_class(transaction, ladder.course)).students
    works, entrants = await Work.load_all(transaction, ladder.assignment, list(students)), []
    for account in students:
        work = works[account]
        is_first_member = account == next(name for name in work.members if name in students)
        if is_first_member and (version := work.counted().version):
            entrants.append(Entrant(account, work.team, version, _skill(work, version)))
    return entrants


def _skill(work: Work, version: int) -> Skill:
    holder, number = work.place(version)
    return holder.skills.get(number, _NEW)


async def open_ladders(store: Store) -> list[Ladder]:
    reading = Transaction(store)
    courses = {each.id: each for each in await stored_courses(reading) if not each.is_archived}
    assignments = await assignments_of(reading, courses)
    return [Ladder(courses[each.course_id], each) for each in assignments if each.terms.ladder]


async def next_game(store: Store, ladders: Sequence[Ladder]) -> RunnerJob | None:
    reading = Transaction(store)
    for ladder in random.sample(ladders, len(ladders)):
        if entrants := await _entrants(reading, ladder):
            break
    else:
        return None
    course, assignment = ladder
    game, terms = find_game(assignment.terms.game), assignment.terms
    players = game.read_players(terms.players)
    versions = {each.account: each.version for each in choose(entrants, players, random.Random())}
    names = [*versions, *[house_player(default_bot(game))] * (players - len(versions))]
    nicknames = await nicknames_in(reading, course, names)
    seats = [Attendee(name, nickname=nicknames.get(name, "")) for name in names]
    spec = GameSpec(
        id=token_hex(8),
        game=game.name,
        options=msgspec.to_builtins(game.read_options(terms.options)),
        seating=Seating(random.sample(seats, players)),
        secret=game_secret(None),
        started=datetime.now(UTC),
        time=terms.time,
        rated=course.is_for_everyone,  # the leaderboard would show a class to the whole hall
        course_id=course.id,
        assignment_id=assignment.id,
    )
    return RunnerJob(
        id=spec.id, assignment_id=assignment.id, versions=versions, spec=spec, is_ladder=True
    )


def choose(entrants: list[Entrant], count: int, rng: random.Random) -> list[Entrant]:
    """Choose versions that have not played first, then favour those with uncertain ratings."""

    def claim(entrant: Entrant) -> tuple[bool, float]:
        return entrant.skill.games > 0, rng.expovariate(entrant.skill.sigma**2)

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
    assignment = await load_assignment(transaction, job.assignment_id)
    if record.aborted or assignment is None:
        return
    works = {name: await Work.load(transaction, assignment, name) for name in job.versions}
    works = {name: work for name, work in works.items() if job.versions[name] <= len(work.places)}
    before = [
        _skill(works[name], job.versions[name]) if name in works else _NEW
        for name in record.players
    ]
    places = [seat.place or 1 for seat in record.result().seats]
    after = rate([(skill.mu, skill.sigma) for skill in before], places)
    for name, old, (mu, sigma) in zip(record.players, before, after, strict=True):
        if name in works:
            holder, number = works[name].place(job.versions[name])
            holder.skills[number] = skill = Skill(mu, sigma, old.games + 1)
            points = [*holder.ratings, _point(number, skill)]
            holder.ratings = points if len(points) <= MAX_POINTS else _thinned(points)
            holder.save(transaction)


def _thinned(points: list[RatingPoint]) -> list[RatingPoint]:
    """Drop every other point, but never a version's latest, which is its rating."""
    latest = {point.version: at for at, point in enumerate(points)}
    return [point for at, point in enumerate(points) if at % 2 == 0 or at == latest[point.version]]


def _point(version: int, skill: Skill) -> RatingPoint:
    rating = round(shown_rating(skill.mu, skill.sigma), 3)
    return RatingPoint(datetime.now(UTC), version, skill.games, rating, round(skill.sigma, 3))


async def find_ladder(transaction: Transaction, found: Found) -> LadderFound:
    access = found.access
    entrants = await _entrants(transaction, Ladder(access.course, found.stored))
    others = [each.account for each in entrants if each.account != access.account]
    nicknames = {} if access.is_staff else await nicknames_in(transaction, access.course, others)
    points = {
        each.team or nicknames.get(each.account, each.account): _point(each.version, each.skill)
        for each in entrants
    }
    # Equal ratings go by the name that is shown, since the order of accounts would give those away.
    ranked = sorted(points.items(), key=lambda pair: (-pair[1].rating, pair[0]))
    return LadderFound(ratings=dict(ranked))
