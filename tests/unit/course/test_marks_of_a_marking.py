"""From made-up results of blocks to marks. The lowest score wins, and the worst is 0."""

from datetime import UTC, datetime
from random import Random

import pytest

from parlour import ParlourError
from parlour.messages.arena import Entrant, Terms
from parlour.messages.marks import Band, Scheme
from parlour_arena.marking import steps
from parlour_arena.marking.results import Results
from parlour_course.marks.playing import BlockResult, Game
from parlour_course.marks.scheme import check_scheme, deducted

SCALE = Scheme(scale={"random": 40, "heuristic": 80})
BANDS = [
    Band(mark=40),
    Band(mark=60, above="random"),
    Band(mark=80, level="heuristic"),
    Band(mark=100, above="heuristic"),
]
GERMAN = [Band(mark=5 - at, above=band.above, level=band.level) for at, band in enumerate(BANDS, 1)]
SKILLS = {"parlour.random": 10, "parlour.heuristic": 14, "weak": 9, "middling": 12, "strong": 18}


def played(block):
    """A bot such as `middling/5` crashes in every fifth game, which a substitute finishes."""
    name, _, every = block.bot.partition("/")
    games = []
    for deal in range(block.first, block.first + block.count):
        luck, own = (Random(f"{block.secret}{deal}{who}").uniform(-4, 4) for who in ("", name))
        forfeit = "crash" if every and deal % int(every) == 0 else None
        games.append(Game([-round(SKILLS[name] + luck + own)] * 4, forfeit, 5, 1, False))
    return BlockResult(games, datetime.now(UTC), 1.0)


def marked(scheme, bots, deals=400, on_second_list=()):
    house = [Entrant(name, f"parlour.{name}") for name in ("random", "heuristic")]
    entrants = [Entrant(name, name) for name in bots]
    terms = Terms(
        name="hw",
        game="dominoes",
        players=4,
        options={"deals": 1},
        entrants=[*entrants, *house],
        method="alone",
        deals=deals,
    )
    marking, results = steps.planned(None, "0123abcd", terms, scheme, "1", None), {}
    for entrant in entrants:
        marking.enter(entrant, bots[entrant.name], int(entrant.name in on_second_list))
    marking.state = "playing"
    while not marking.has_ended:
        missing = marking.missing_blocks(set(results))
        results |= {key: played(block) for key, (_, block) in missing.items()}
        steps.finish_stage(marking, results, set(results))
    return marking, results


def marks(scheme, bots, **options):
    marking, results = marked(scheme, bots, **options)
    return {mark.name: mark for mark in Results(marking, results).marks(scheme)}


def values(scheme, *bots):
    return [mark.mark for mark in marks(scheme, {bot: bot for bot in bots}).values()]


def test_a_scale_runs_through_the_references_and_an_interval_holds_the_truth():
    found = marks(SCALE, {"ann": "middling", "bob": "strong"})
    assert (found["ann"].mark, found["bob"].mark) == (pytest.approx(60, abs=4), 100)
    assert found["ann"].interval[0] < 60 < found["ann"].interval[1] < 70


def test_a_mark_is_the_same_whoever_else_hands_in():
    alone = marks(SCALE, {"ann": "middling"})["ann"]
    others = {"bob": "strong/2", "twin": "middling", "ann": "middling", "late": "middling"}
    found = marks(SCALE, others, on_second_list={"late"})
    assert (found["ann"], found["twin"].mark) == (alone, alone.mark)
    assert found["late"].mark == pytest.approx(alone.mark, abs=8)
    assert ("other deals" in found["late"].reason, "other deals" in alone.reason) == (True, False)


def test_equal_bots_are_played_once():
    assert (
        marked(SCALE, {"a": "weak"})[1].keys()
        == marked(SCALE, {"a": "weak", "b": "weak"})[1].keys()
    )


def test_bands_may_run_either_way():
    bots = "weak", "middling", "strong"
    assert values(Scheme(bands=BANDS), *bots) == [40, 60, 100]
    assert (
        values(Scheme(bands=GERMAN), *bots)
        == values(Scheme(bands=GERMAN[::-1]), *bots)
        == [4, 3, 1]
    )
    assert deducted(3, 0.3, Scheme(bands=GERMAN)) == 3.3
    assert deducted(3, 9, Scheme(bands=GERMAN, missing=5)) == 5
    with pytest.raises(ParlourError, match="a harder band"):
        check_scheme(Scheme(bands=[Band(mark=50), *BANDS[1:], Band(mark=1, level="random")]), [])


@pytest.mark.parametrize("scheme", [SCALE, Scheme(bands=BANDS)])
@pytest.mark.parametrize("deals", [120, 400])
def test_crashing_never_pays(scheme, deals):
    for bot in ("weak", "middling", "strong"):
        bots = {name: name for name in (bot, *(f"{bot}/{every}" for every in (2, 7, 20, 300)))}
        honest, *crashing = marks(scheme, bots, deals=deals).values()
        assert max(mark.mark for mark in crashing) <= honest.mark


def test_forfeits_may_cost_their_share_and_the_reason_has_the_mark_without_them():
    plain = marks(SCALE, {"ann": "middling/10"})["ann"]
    costly = marks(Scheme(scale=SCALE.scale, forfeits=50), {"ann": "middling/10"})["ann"]
    assert plain.mark - costly.mark == pytest.approx(5)
    assert "forfeited 40 games, which costs 5 more" in costly.reason
    assert float(costly.reason.rpartition(" ")[2]) == pytest.approx(60, abs=4)


def test_a_precision_finds_the_deals_that_it_takes():
    scheme = Scheme(scale=SCALE.scale, precision=2)
    marking, results = marked(scheme, {"ann": "middling"})
    # Two bots differ by a deviation of 3.3 points, and a point is worth 10 marks.
    assert marking.terms.deals == pytest.approx((1.96 * 33 / 2) ** 2, rel=0.25)
    [mark] = Results(marking, results).marks(scheme)
    assert (mark.interval[1] - mark.interval[0]) / 2 == pytest.approx(2, rel=0.3)


def test_references_that_cannot_be_told_apart_are_refused_before_any_student_plays():
    marking, results = marked(SCALE, {"ann": "middling"}, deals=3)
    assert (marking.state, len(results)) == ("cancelled", 2)
    assert "cannot tell random from heuristic" in marking.problem
