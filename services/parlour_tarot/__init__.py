"""French Tarot for three, four and five players, as a game and as a library."""

from parlour_tarot.game import TAROT
from parlour_tarot.library.events import (
    BidEvent,
    CallEvent,
    CardEvent,
    DealAllEvent,
    DealEvent,
    DeclarationEvent,
    DiscardEvent,
    DogEvent,
    GameEvent,
    HandfulEvent,
    SetupEvent,
)
from parlour_tarot.library.game import TarotGame
from parlour_tarot.library.players import player_name, player_number
from parlour_tarot.library.possible import score
from parlour_tarot.rules.cards import DECK, card_number
from parlour_tarot.rules.counter import Counter
from parlour_tarot.rules.events import (
    CallImposed,
    ContractTaken,
    DealScored,
    Dealt,
    DealVoided,
    DogShown,
    TrickWon,
)
from parlour_tarot.rules.reckoning import Reckoning
from parlour_tarot.rules.scoring import Bill, Outcome
from parlour_tarot.rules.tricks import Revelation
from parlour_tarot.rules.view import TarotView

__all__ = [
    "DECK",
    "TAROT",
    "BidEvent",
    "Bill",
    "CallEvent",
    "CallImposed",
    "CardEvent",
    "ContractTaken",
    "Counter",
    "DealAllEvent",
    "DealEvent",
    "DealScored",
    "DealVoided",
    "Dealt",
    "DeclarationEvent",
    "DiscardEvent",
    "DogEvent",
    "DogShown",
    "GameEvent",
    "HandfulEvent",
    "Outcome",
    "Reckoning",
    "Revelation",
    "SetupEvent",
    "TarotGame",
    "TarotView",
    "TrickWon",
    "card_number",
    "player_name",
    "player_number",
    "score",
]
