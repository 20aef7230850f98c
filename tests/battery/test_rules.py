"""What every game's rules must do."""

from random import Random

import msgspec
import pytest

from parlour import (
    CHANCE,
    OVER,
    Amount,
    IllegalMove,
    Moved,
    Pick,
    Record,
    play_out,
    random_move,
    verify,
)
from parlour._bots.spec import BotSpec
from parlour._embedded import EmbeddedTable
from parlour._house_bots import house_bots
from parlour.messages.tables import TimeControl
from parlour.verification import replay
from tests.battery.cases import case_of, every_table
from tests.support.tables import answer, begin, finish

NONSENSE = ["", " ", "nonsense", "-1", "9" * 400, "é", "\0"]


def is_offered(move, legal):
    verb, *words = move.split(" ")
    for offer in legal:
        match offer:
            case Pick(offer_verb, fixed, count, among) if verb == offer_verb:
                if len(set(words)) == len(words) == len(fixed) + count and (
                    set(fixed) <= set(words) <= {*fixed, *among}
                ):
                    return True
            case Amount(offer_verb, least, most) if verb == offer_verb and len(words) == 1:
                if words[0].isascii() and words[0].isdigit() and least <= int(words[0]) <= most:
                    return True
    return move in legal


def offered_moves(legal, rng):
    for offer in legal:
        yield random_move([offer], rng)
        if isinstance(offer, Amount):
            yield from (offer.move(offer.least), offer.move(offer.most))


def near_misses(legal, rng):
    for offer in legal:
        if isinstance(offer, Amount):
            yield from (offer.move(offer.least - 1), offer.move(offer.most + 1), offer.verb)
        elif isinstance(offer, Pick):
            *rest, last = random_move([offer], rng).split()
            yield from (" ".join(rest), " ".join([*rest, last, last]), " ".join([*rest, rest[-1]]))


@every_table
def test_random_games_end_and_replay_to_the_same_scores(game, players, options):
    worst, sign = game.worst_score(players, game.read_options(options)), 1 - 2 * game.lowest_wins
    for seed in range(10):
        state, replayed = game.new(players, **options), game.new(players, **options)
        events = play_out(state, Random(seed))
        replay(replayed, game.read_events(msgspec.json.decode(msgspec.json.encode(events))))
        assert replayed.actor == OVER
        assert list(replayed.scores()) == list(state.scores())
        assert len(state.scores()) == players
        assert all(sign * score >= sign * worst for score in state.scores())


@every_table
def test_what_is_offered_is_accepted_and_the_rest_is_refused_without_a_trace(
    game, players, options
):
    for seed in range(3):
        rng = Random(seed)
        state, undisturbed = game.new(players, **options), game.new(players, **options)
        pool = [it.move for it in play_out(state.copy(), rng) if isinstance(it, Moved)]
        while state.actor != OVER:
            if state.actor == CHANCE:
                outcome = state.draw(lambda _, rng=rng: rng)
                assert state.resolve(outcome) == undisturbed.resolve(outcome)
                continue
            legal = state.legal()
            assert legal == undisturbed.legal()
            assert state.prompt()
            assert is_offered(state.default_move(), legal)
            for move in offered_moves(legal, rng):
                state.check(move)
            tried = [*NONSENSE, *case_of(game).MISTAKES, *rng.sample(pool, min(8, len(pool)))]
            for move in [*tried, *near_misses(legal, rng)]:
                if not is_offered(move, legal):
                    with pytest.raises(IllegalMove) as refusal:
                        state.play(move)
                    assert refusal.value.code in game.contracts
            move = random_move(legal, rng)
            assert state.play(move) == undisturbed.play(move)
        with pytest.raises(IllegalMove):
            state.play(pool[-1])


@every_table
def test_a_state_imagined_from_a_view_offers_the_same_moves_and_plays_out(game, players, options):
    rng, state = Random(1), game.new(players, **options)
    views = [game.observe(players, game.read_options(options), seat) for seat in range(players)]
    while state.actor != OVER:
        if state.actor == CHANCE:
            events = state.resolve(state.draw(lambda _: rng))
        else:
            imagined = views[state.actor].imagine(rng)
            assert (imagined.actor, imagined.legal()) == (state.actor, state.legal())
            if rng.random() < 0.05:
                assert play_out(imagined, rng)
            events = state.play(random_move(state.legal(), rng))
        for view in views:
            for event in events:
                view.see(game.conceal(event, view.seat))


@every_table
def test_house_bots_keep_the_rules_and_their_record_verifies(game, players, options):
    for name in house_bots(game).keys() - {"search"}:
        bots = [BotSpec.parse(name)] * players
        with EmbeddedTable(game, game.read_options(options), bots, TimeControl()) as table:
            for seed in "abc":
                record = Record.from_json(table.play(seed).to_json())
                assert (record.substituted, record.aborted) == ([0] * players, None)
                verify(record)
                verify(record.copy_for(0))


@every_table
def test_a_game_survives_an_ejection_and_still_verifies(game, players, options):
    referee = begin(game.name, players, options)
    answer(referee)
    offender = referee.match.state.actor
    answer(referee, "nonsense")
    record = finish(referee)
    assert [ejection.seat for ejection in record.ejections] == [offender]
    assert record.places()[offender] == players
    verify(Record.from_json(record.to_json()))
