"""Turns states and events into the numbers that src/rules.c reads."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from parlour import Event, Moved, View
from parlour.kernel import Compiled, KernelState
from parlour_tarot.kernel.encoding import CALLS, TarotEncoding, numbered
from parlour_tarot.rules.cards import NUMBER, sort_cards
from parlour_tarot.rules.deal import Deal
from parlour_tarot.rules.events import Dealt
from parlour_tarot.rules.imputation import packets_as_dealt
from parlour_tarot.rules.moves import NO_HANDFUL, NO_SLAM, SLAM
from parlour_tarot.rules.options import Presets, TarotOptions
from parlour_tarot.rules.state import Series
from parlour_tarot.rules.view import TarotView


class CompiledTarot(TarotEncoding, Compiled[TarotView]):
    package = "parlour_tarot.kernel"

    def start(self) -> KernelState:
        return self.new_state(_between_deals(Series.start(self._variant.players, self._options)))

    def load(self, view: TarotView, rng: Random) -> KernelState:
        series = view.imagine(rng)
        if series.deal is None:
            return self.new_state(_between_deals(series))
        *hands, dog = map(sort_cards, packets_as_dealt(series.deal))
        numbers = _between_deals(replace(series, shuffles=series.shuffles - 1))
        state = self.new_state(numbers, [Dealt(view.dealer, tuple(hands), dog)])
        for move in _moves_so_far(series.deal, series.presets):
            self._play(state, move)
        return state

    def follow(self, state: KernelState, event: Event) -> None:
        if isinstance(event, Dealt):
            packets = (*event.hands, event.dog)
            state.follow(numbered(card for packet in packets for card in packet or ()))
        elif isinstance(event, Moved):
            self._play(state, event.move)

    @classmethod
    def table_of(cls, view: View) -> tuple[int, TarotOptions] | None:
        if not isinstance(view, TarotView):
            return None
        series = view.imagine(Random(0))
        variant, presets = series.variant, series.presets
        return view.players, TarotOptions(
            deals=series.deals,
            redeal=series.redeal,
            with_call=variant.with_call,
            lead_called_suit=variant.lead_called_suit,
            split="equal" if variant.equal_split else "federation",
            taker=presets.taker,
            call=presets.call,
        )

    def _play(self, state: KernelState, move: str) -> None:
        if move in self.action_numbers:
            state.step(self.action_numbers[move])
            return
        verb, *cards = move.split()
        if verb == "handful":
            state.step(self._handful_action(len(cards)))
        _choose(state, cards)


def _choose(state: KernelState, cards: Sequence[str]) -> None:
    """Choose a move's cards one by one. Those that the rules force are not offered as actions."""
    offered = state.legal()
    if not any(state.step(NUMBER[card]) for card in cards if NUMBER[card] in offered):
        raise ValueError("these cards do not make a whole move")


def _between_deals(series: Series) -> list[int]:
    variant, presets = series.variant, series.presets
    return [
        *(variant.players, variant.with_call, variant.lead_called_suit, variant.equal_split),
        *(series.redeal, series.deals, series.finished, series.shuffles, series.redeals),
        *(int(2 * total) for total in series.totals),
        -1 if presets.taker is None else presets.taker,
        CALLS.index(presets.call) if presets.call else -1,
        presets.packets is not None,
        *numbered(card for packet in presets.packets or () for card in packet),
    ]


def _moves_so_far(deal: Deal, presets: Presets) -> Iterator[str]:
    players = deal.variant.players
    if presets.taker is None:
        yield from deal.bids
    if deal.step == "bids":
        return
    declared = (deal.actor - deal.first) % players if deal.step == "declarations" else players
    for seat in range(deal.first, deal.first + declared):
        yield SLAM if seat % players == deal.slam else NO_SLAM
    if deal.called and not presets.call:
        yield f"call {deal.called}"
    if deal.dog_shown and deal.step != "discard":
        yield " ".join(("discard", *deal.discarded))
    plays = [play for trick in (*deal.tricks, deal.trick) for play in trick.plays(players)]
    for number, (seat, card) in enumerate(plays):
        if number < players:
            yield _handful(deal, seat)
        yield card
    if deal.step == "tricks" and not deal.tricks:
        yield _handful(deal, deal.actor)


def _handful(deal: Deal, seat: int) -> str:
    return " ".join(("handful", *deal.handfuls[seat])) if deal.handfuls[seat] else NO_HANDFUL
