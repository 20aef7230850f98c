"""Turns states and events into the numbers that src/rules.c reads."""

from collections.abc import Collection, Sequence
from random import Random

from parlour import Event, Moved, Options, View
from parlour.kernel import Compiled, KernelState
from parlour_dominoes.kernel.encoding import GuillotineEncoding, numbered
from parlour_dominoes.rules.cards import PLAYERS
from parlour_dominoes.rules.events import Dealt
from parlour_dominoes.rules.options import DominoesOptions, GuillotineOptions
from parlour_dominoes.rules.scoring import CONTRACTS
from parlour_dominoes.rules.view import GuillotineView, moves_of_deal, played_by_seat


class CompiledGuillotine(GuillotineEncoding, Compiled[GuillotineView]):
    package = "parlour_dominoes.kernel"

    def start(self) -> KernelState:
        return self.new_state(self._between_deals(0, [0] * PLAYERS, [()] * PLAYERS))

    def load(self, view: GuillotineView, rng: Random) -> KernelState:
        series = view.imagine(rng)
        if view.actor < 0:
            return self.new_state(self._between_deals(series.finished, view.scores, view.used))
        used = [{*picked} for picked in view.used]
        used[view.dealer] -= {view.contract}
        hands = zip(
            series.deal.hands if series.deal else series.dealt, played_by_seat(view), strict=True
        )
        dealt = Dealt(view.dealer, tuple((*held, *played) for held, played in hands))
        numbers = self._between_deals(series.finished, view.scores, used)
        return self.new_state(numbers, [dealt, *moves_of_deal(view)])

    def follow(self, state: KernelState, event: Event) -> None:
        if isinstance(event, Dealt):
            state.follow(numbered(card for hand in event.hands for card in hand or ()))
        elif isinstance(event, Moved):
            state.step(self.action_numbers[event.move])

    @classmethod
    def table_of(cls, view: View) -> tuple[int, Options] | None:
        if not isinstance(view, GuillotineView):
            return None
        if view.dominoes_only:
            return PLAYERS, DominoesOptions(view.deals, view.ace_run)
        return PLAYERS, GuillotineOptions(view.ace_run)

    def _between_deals(
        self, finished: int, totals: Sequence[int], used: Sequence[Collection[str]]
    ) -> list[int]:
        numbers = [self._dominoes_only, self._options.ace_run, self._options.deals, finished]
        for total, picked in zip(totals, used, strict=True):
            numbers += total, sum(1 << CONTRACTS.index(contract) for contract in picked)
        return numbers
