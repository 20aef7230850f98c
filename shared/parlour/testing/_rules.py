"""Checks of a game's `State`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import Final

from parlour.errors import IllegalMove
from parlour.events import Moved
from parlour.game import CHANCE, OVER, State
from parlour.moves import Amount, Legal, Pick, random_move
from parlour.testing._trial import Failed, Trial, apply, position, random_step, require

NONSENSE: Final = ("", " ", "nonsense", "-1", "9" * 400, "é", "\0")
STEPS_ON_A_COPY: Final = 12


def check_ending(trial: Trial) -> None:
    """Random games end, with a score for each seat that is no worse than `worst_score`."""
    game, state = trial.game, trial.start()
    for step, events in trial.play(state):
        first = events[0] if events else None
        is_move = isinstance(step, Moved) and isinstance(first, Moved) and first.seat == step.seat
        require(is_move or first == step, f"the events of {step} do not begin with it")
        require(state.actor in (CHANCE, OVER, *range(trial.players)), f"the actor is {state.actor}")
    scores, worst = list(state.scores()), game.worst_score(trial.players, trial.options)
    require(len(scores) == trial.players, f"{trial.players} players have the scores {scores}")
    sign = -1 if game.lowest_wins else 1
    is_within = min(sign * score for score in scores) >= sign * worst
    require(is_within, f"the scores {scores} go beyond `worst_score`, {worst}")


def check_copy(trial: Trial) -> None:
    """Playing on a `copy` leaves the original as it was, and the copy plays alike."""
    state, untouched = trial.start(), trial.start()
    shared = "playing on a copy changed the original, so `copy` shares state with it"
    for step, events in trial.play(untouched):
        copy = state.copy()
        try:
            copied = apply(copy, step)
            is_alike = (copied, position(copy)) == (events, position(untouched))
            require(is_alike, "a copy does not play as its original does")
            for _ in islice(trial.play(copy), STEPS_ON_A_COPY):
                trial.steps -= 1
            require((apply(state, step), position(state)) == (events, position(untouched)), shared)
        except IllegalMove:
            raise Failed(shared) from None


def check_chance(trial: Trial) -> None:
    """`draw` takes all its randomness from `luck`, and changes nothing."""
    state, other = trial.start(), trial.start()
    while state.actor != OVER:
        seed, trial.steps = trial.rng.random(), trial.steps + 1
        step = random_step(state, Random(seed))
        if state.actor == CHANCE:
            again = random_step(state, Random(seed))
            require(again == step, "the same luck gives two different draws")
            random_step(state, trial.rng)
        is_unchanged = apply(state, step) == apply(other, step)
        require(is_unchanged, "`draw` changes the state; only `resolve` may")


def check_legal_moves(trial: Trial) -> None:
    """Every move that `legal` lists is accepted, and the default move is one of them."""
    state = trial.start()
    for _ in _turns(trial, state):
        legal = state.legal()
        require(state.prompt(), "the prompt is empty")
        require(_is_listed(state.default_move(), legal), "the default move is not listed as legal")
        for move in _listed_moves(legal, trial.rng):
            try:
                state.check(move)
            except IllegalMove as error:
                fault = f"the move '{move}' is listed as legal, and is refused: {error}"
                raise Failed(fault) from None


def check_refusals(trial: Trial) -> None:
    """Any other move raises `IllegalMove` with one of the game's codes, and changes nothing."""
    pool = [step.move for step, _ in trial.play(trial.start()) if isinstance(step, Moved)]
    state, untouched = trial.start(), trial.start()
    changed = "a move that was refused has changed the state"
    while state.actor != OVER:
        if state.actor >= 0:
            legal = list(state.legal())
            others = trial.rng.sample(pool, min(8, len(pool)))
            near_misses = _near_misses(legal, trial.rng)
            for move in (*NONSENSE, *trial.cases.mistakes, *others, *near_misses):
                if not _is_listed(move, legal):
                    _require_refusal(trial, state, move)
                    require(state.actor == untouched.actor, changed)
            require(position(state) == position(untouched), changed)
        step = random_step(untouched, trial.rng)
        require(apply(state, step) == apply(untouched, step), changed)
    require(position(state) == position(untouched), changed)
    for move in pool[-1:]:
        with suppress(IllegalMove):
            state.play(move)
            raise Failed(f"the move '{move}' is accepted after the game is over")


def _require_refusal(trial: Trial, state: State, move: str) -> None:
    try:
        state.play(move)
    except IllegalMove as error:
        is_known = error.code in trial.game.contracts
        require(is_known, f"the code '{error.code}' is not among the game's `contracts`")
    else:
        raise Failed(f"the move '{move[:40]}' is not listed as legal, and is accepted")


def _turns(trial: Trial, state: State) -> Iterator[None]:
    """Play at random, and stop wherever a seat is to move."""
    for _ in chain([None], trial.play(state)):
        if state.actor >= 0:
            yield


def _is_listed(move: str, legal: Sequence[Legal]) -> bool:
    verb, *words = move.split(" ")
    for entry in legal:
        match entry:
            case Pick(_, fixed, count, among) if verb == entry.verb:
                is_whole = len(set(words)) == len(words) == len(fixed) + count
                if is_whole and set(fixed) <= set(words) <= {*fixed, *among}:
                    return True
            case Amount(_, least, most) if verb == entry.verb and len(words) == 1:
                if re.fullmatch(r"-?[0-9]+", words[0]) and least <= int(words[0]) <= most:
                    return True
    return move in legal


def _listed_moves(legal: Sequence[Legal], rng: Random) -> Iterator[str]:
    for entry in legal:
        yield random_move([entry], rng)
        if isinstance(entry, Amount):
            yield from (entry.move(entry.least), entry.move(entry.most))


def _near_misses(legal: Sequence[Legal], rng: Random) -> Iterator[str]:
    for entry in legal:
        if isinstance(entry, Amount):
            yield from (entry.move(entry.least - 1), entry.move(entry.most + 1), entry.verb)
        elif isinstance(entry, Pick) and entry.count:
            *rest, last = random_move([entry], rng).split()
            yield from (" ".join(rest), " ".join([*rest, last, last]), " ".join([*rest, rest[-1]]))
