"""Follows a history's actions through the rules of a hand."""

import re
from decimal import Decimal
from typing import Final

from msgspec.structs import replace

from parlour import Event, IllegalMove, Moved
from parlour_poker import card_name, parse_cards
from parlour_poker.holdem.phh.stakes import AMOUNT, Stakes
from parlour_poker.rules.events import BoardDealt, Hole
from parlour_poker.rules.hand import Hand

UNKNOWN: Final = "??"


class Follower:
    """Unlike a table, a history says who shows, and may hold a fold that nothing called for."""

    def __init__(self, stakes: Stakes) -> None:
        self.hand = Hand.begin(stakes.dealt, stakes.variant)
        self.events: list[Event] = []
        self._chip = stakes.chip
        self._size, self._size_in_words = stakes.variant.hole, stakes.variant.hole_in_words
        self._seats = {f"p{seat + 1}": seat for seat in range(len(self.hand.holes))}
        self._dealt: list[list[str]] = [[] for _ in self._seats]
        self._known: set[str] = set()
        self._kept_hidden: set[int] = set()
        self._has_all_in_cards = False
        """Whether some of the board came after all betting, so that it could be run again."""
        self._end_round()

    def follow(self, action: str) -> None:
        """Apply one action of the history, or raise `IllegalMove`."""
        match action.partition("#")[0].lower().split():
            case []:
                pass
            case ["d", "dh", player, *cards]:
                self._deal_hole(self._seat(player), _read_cards(cards))
            case _ if any(len(cards) < self._size for cards in self._dealt):
                raise IllegalMove(
                    "bad-deal", f"Every player is first dealt {self._size_in_words} cards."
                )
            case ["d", "db", *cards]:
                self._deal_board(_read_cards(cards))
            case [player, "f"]:
                self._bet(self._seat(player), "fold")
            case [player, "cc"]:
                self._bet(self._seat(player), "call" if self.hand.betting.to_call else "check")
            case [player, "cbr", amount] if re.fullmatch(AMOUNT, amount):
                self._bet(self._seat(player), f"raise {int(Decimal(amount) / self._chip)}")
            case [player, "sm", *cards]:
                self._show_or_muck(self._seat(player), cards)
            case _:
                raise IllegalMove(
                    "unknown-move", "The actions are dh, db, f, cc, cbr AMOUNT and sm."
                )

    def finish(self, *, is_whole: bool) -> bool:
        """Pay the pots, or return False if the history stops too early. Known cards are shown."""
        self._skip_idle_check()
        hand = self.hand
        if hand.betting.actor >= 0 or (hand.shown and UNKNOWN in hand.board):
            return False
        if len(hand.betting.live) - len(hand.mucked) > 1:
            holes = {seat: self._hole(seat) for seat in hand.to_show()}
            known = [seat for seat in holes if holes[seat] and seat not in self._kept_hidden]
            is_open = not is_whole and bool(holes.keys() - known - self._kept_hidden)
            if hand.cards_due or UNKNOWN in hand.board or is_open or not (known or hand.shown):
                return False
            for seat, hole in holes.items():
                last = hand.show(seat, hole) if hole and seat in known else hand.muck(seat)
                self.events.append(last)
        self.events += hand.award()
        return True

    def all_events(self) -> list[Event]:
        holes = tuple(map(self._hole, self._seats.values()))
        return [replace(self.hand.dealt, holes=holes), *self.events]

    def _deal_hole(self, seat: int, cards: list[str]) -> None:
        if not 0 < len(cards) <= self._size - len(self._dealt[seat]):
            raise IllegalMove("bad-deal", f"A player is dealt {self._size_in_words} cards.")
        self._take_from_deck(cards)
        self._dealt[seat] += cards

    def _deal_board(self, cards: list[str]) -> None:
        self._wait_for_round()
        is_another_board = not self.hand.cards_due or (self.hand.board and len(cards) == 3)
        if self._has_all_in_cards and is_another_board:
            raise IllegalMove(
                "run-twice",
                "The board is run more than once, and Parlour reads only hands with one board. "
                "To check the rest, delete the later boards and finishing_stacks.",
            )
        if len(self.hand.betting.live) == 1 or not self.hand.cards_due:
            raise IllegalMove("bad-deal", "No more cards are due.")
        if len(cards) != self.hand.cards_due:
            raise IllegalMove("bad-deal", "The flop is three cards, the turn and river one each.")
        self._take_from_deck(cards)
        self._has_all_in_cards = self.hand.is_bet_out
        self.hand.deal_board(tuple(cards))
        self.events.append(BoardDealt(tuple(cards)))

    def _bet(self, seat: int, move: str) -> None:
        betting = self.hand.betting
        if betting.actor != seat:
            raise self._out_of_turn()
        betting.follow(move)
        self.events.append(Moved(seat, move))
        self._end_round()

    def _show_or_muck(self, seat: int, words: list[str]) -> None:
        self._wait_for_round()
        hand = self.hand
        if not hand.is_bet_out:
            raise IllegalMove("out-of-turn", "Cards are shown or mucked once all betting is over.")
        if seat not in hand.betting.live or seat in hand.mucked:
            raise IllegalMove("out-of-turn", "A player who has folded or mucked holds no cards.")
        if not words:
            if seat in hand.shown:
                raise IllegalMove("out-of-turn", "Cards that were shown cannot be mucked.")
            self.events.append(hand.muck(seat))
            return
        cards = self._dealt[seat] if words == ["-"] else _read_cards(words)
        held = [card for card in self._dealt[seat] if card != UNKNOWN]
        new = [card for card in cards if card != UNKNOWN and card not in held]
        if max(len(cards), len(held + new)) > self._size:
            raise IllegalMove("card-not-held", "A player shows the cards that they were dealt.")
        self._take_from_deck(new)
        self._dealt[seat] = [*held, *new, *[UNKNOWN] * self._size][: self._size]
        if len(cards) < self._size or UNKNOWN in cards:
            self._kept_hidden.add(seat)
        elif seat not in hand.shown:
            self.events.append(hand.show(seat, tuple(cards)))

    def _take_from_deck(self, cards: list[str]) -> None:
        for card in cards:
            if card in self._known:
                raise IllegalMove("bad-deal", f"A deck has one of each card, and {card} is out.")
            if card != UNKNOWN:
                self._known.add(card)

    def _end_round(self) -> None:
        if self.hand.betting.actor < 0 and (returned := self.hand.betting.return_uncalled()):
            self.events.append(returned)

    def _skip_idle_check(self) -> None:
        """Card rooms do not record the check of a big blind that has nobody left to bet against."""
        betting = self.hand.betting
        if betting.actor >= 0 and betting.legal() == ["check"]:
            self._bet(betting.actor, "check")

    def _wait_for_round(self) -> None:
        self._skip_idle_check()
        if self.hand.betting.actor >= 0:
            raise self._out_of_turn()

    def _out_of_turn(self) -> IllegalMove:
        actor = self.hand.betting.actor
        due = f"It is p{actor + 1}'s turn." if actor >= 0 else "This round of betting is over."
        return IllegalMove("out-of-turn", f"Players act in turn. {due}")

    def _seat(self, player: str) -> int:
        if player not in self._seats:
            raise IllegalMove("unknown-move", f"The players are p1 to p{len(self._seats)}.")
        return self._seats[player]

    def _hole(self, seat: int) -> Hole | None:
        cards = self._dealt[seat]
        return tuple(cards) if len(cards) == self._size and UNKNOWN not in cards else None


def _read_cards(words: list[str]) -> list[str]:
    text = " ".join(words)
    try:
        known = parse_cards(text.replace(UNKNOWN, " "))
    except ValueError as error:
        raise IllegalMove("bad-deal", f"These are not cards of one deck: {error}.") from None
    return [*map(card_name, known), *[UNKNOWN] * text.count(UNKNOWN)]
