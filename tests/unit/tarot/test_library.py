import pytest

from parlour_tarot import (
    DECK,
    TAROT,
    BidEvent,
    CallEvent,
    CardEvent,
    DealAllEvent,
    DealEvent,
    DeclarationEvent,
    DiscardEvent,
    DogEvent,
    HandfulEvent,
    Revelation,
    SetupEvent,
    TarotGame,
    card_number,
    player_name,
    player_number,
)
from tests.support.tables import begin
from tests.unit.tarot.notation import cards, packets, refused

SUITS = [
    "40425103213422",
    "52412034331153",
    "10203342231312",
    "10341002210144",
    "000241231443013400443",
    "2",
]
OWNERS = [int(owner) for suit in SUITS for owner in suit]
"""The deal of libtarot's duplicate example. P2 has no king."""


def taken(contract, *hands, dog=""):
    players = len(hands)
    return TarotGame(
        [
            SetupEvent(players, with_call=players == 5),
            DealAllEvent.of(packets(*hands, dog=dog)),
            BidEvent(contract),
            *[BidEvent("pass")] * (players - 1),
            *[DeclarationEvent(False)] * players,
        ]
    )


def played(game, text):
    return TarotGame([*game, *map(CardEvent, cards(text))])


def test_the_specifications_first_program_builds_a_game_and_iterates_over_it():
    hand = cards("10H-KH 11T-19T EXC")
    game = TarotGame()
    game.add(SetupEvent(5, with_call=True))
    game.add(DealEvent(player_number("P5"), [card_number(card) for card in hand]))
    assert game.dog_to_reveal() is None
    setup, deal = game
    assert (setup.kind, setup.players, setup.with_call) == (0, 5, True)
    assert (deal.kind, player_name(deal.player), deal.cards[:2]) == (1, "P5", ("10H", "JH"))


def test_the_specifications_second_program_fails_late_on_its_preset_call():
    game = TarotGame()
    game.preset_deal(OWNERS)
    game.preset_taker(player_number("P2"))
    game.preset_call("QD")
    game.add(SetupEvent(5, with_call=True))
    assert (game.step, game.taker, game.contract) == ("declarations", 1, "garde")
    for _ in range(4):
        game.add(DeclarationEvent(False))
    assert game.accepts(DeclarationEvent(False))
    with refused("bad-preset-call") as refusal:
        game.add(DeclarationEvent(False))
    assert "preset call" in refusal.value.message
    assert game.step == "call"
    game.preset_call("KD")
    assert game.dog_to_reveal() == DogEvent(("5H", "1C", "QC"))


@pytest.mark.parametrize(
    ("owners", "taker", "preset", "step"),
    [([0] * 78, 0, "deal", "deal"), (OWNERS, 5, "taker", "bids")],
)
def test_a_bad_preset_leaves_the_game_just_before_it(owners, taker, preset, step):
    game = TarotGame()
    game.preset_deal(owners)
    game.preset_taker(taker)
    with refused(f"bad-preset-{preset}"):
        game.add(SetupEvent(5))
    assert game.step == step


def test_a_preset_is_too_late_once_it_would_have_been_used():
    game = TarotGame([SetupEvent(5, True), DealAllEvent(OWNERS), BidEvent("pass")])
    with refused("too-late"):
        game.preset_deal(OWNERS)
    with refused("too-late"):
        game.preset_taker(1)
    game.preset_call("KH")
    assert game.preset("call") == "KH"
    with refused("too-late"):
        taken("garde", "", "", "").preset_call("KH")


def test_what_is_not_set_is_not_available():
    game = TarotGame([SetupEvent(5, True), DealAllEvent(OWNERS), BidEvent("prise")]).copy_as(0)
    for name in ("taker", "contract", "call", "reckoning"):
        with refused("not-available"):
            getattr(game, name)
    for query, argument in [(game.hand, 1), (game.copy_as, 1), (game.preset, "deal")]:
        with refused("not-available"):
            query(argument)


@pytest.mark.parametrize(
    ("options", "preset"),
    [
        ({"deal": "KH / KS"}, "deal"),
        ({"deal": list(DealAllEvent.of(packets("1T 1H-KH", "", "", "", "")).owners)}, "deal"),
        ({"taker": 5}, "taker"),
        ({"call": "QD"}, "call"),
        ({"call": "KD", "with_call": False}, "call"),
        ({"deal": OWNERS, "taker": 1, "call": "QD", "deals": 1}, "call"),
    ],
)
def test_a_table_checks_its_presets_when_it_is_created(options, preset):
    with refused("bad-option") as refusal:
        TAROT.new(5, **options)
    assert f"preset {preset}" in refusal.value.message


@pytest.mark.parametrize(
    ("event", "code"),
    [
        (DealAllEvent([0] * 79), "bad-deal"),
        (DealAllEvent.random(7, b"seed"), "bad-deal"),
        (DealAllEvent.of(packets("1T 1H-KH", "", "", "", "")), "petit-sec"),
        (DealEvent(0, cards("1T 1H-KH")), "petit-sec"),
        (DealEvent(5, DECK[:15]), "bad-player"),
        (DealEvent(0, ["KH"] * 15), "bad-deal"),
        (DealEvent(0, [78]), "unknown-card"),
        (DogEvent(DECK[:7]), "wrong-step"),
    ],
)
def test_any_event_can_be_made_and_the_game_refuses_it_unchanged(event, code):
    game = TarotGame([SetupEvent(5)])
    assert not game.accepts(event)
    with refused(code):
        game.add(event)
    assert list(game) == [SetupEvent(5)]


def test_a_random_deal_depends_on_its_seed_alone():
    assert DealAllEvent.random(4, b"a") == DealAllEvent.random(4, b"a")
    assert DealAllEvent.random(4, b"a") != DealAllEvent.random(4, b"b")


def test_iteration_drops_empty_handfuls_and_a_copy_is_independent():
    game = taken("garde-sans", "KH", "", "", "")
    other = game.copy()
    other.add(HandfulEvent([]))
    other.add(CardEvent("kh"))
    assert list(other) == [*game, CardEvent("KH")]
    assert (game.next_player, other.next_player) == (0, 1)


def test_only_the_true_dog_is_revealed_and_only_the_taker_sees_the_discard():
    game = taken("prise", "1H-6H", "KH", "", "", dog="1S-6S")
    for knower in (game, game.copy_as(1)):
        with refused("bad-dog"):
            knower.add(DogEvent(cards("1S-5S KH")))
    assert not game.copy_as(0).reveal_dog()
    assert game.reveal_dog()
    game.add(DiscardEvent(cards("1H-6H")))
    assert [len(list(game.copy_as(seat))[-1].cards) for seat in (0, 1, None)] == [6, 0, 0]


def test_anyone_can_be_copied_from_a_deal_that_all_passed():
    game = TarotGame([SetupEvent(3), DealEvent(0, DECK[:24]), *[BidEvent("pass")] * 3])
    assert game.copy_as(1).step == "end"


def test_check_card_tells_what_a_card_reveals_and_the_counter_keeps_it():
    game = played(taken("garde-sans", "1H-KH", "10T", "1C-KC 2T-5T", "1D-KD 1S-4S"), "KH")
    assert game.check_card("10T") == Revelation("H", None, cannot_follow=True)
    assert played(game, "10T").check_card("2T") == Revelation("H", 10, True, True)
    assert played(game, "10T 2T").check_card("1D") == Revelation("H", 10, True, True, True)
    counter = played(game, "10T 2T 1D").copy_as(None).counter()
    assert counter.voids == [set(), {"H"}, {"H"}, {"H", "T"}]
    assert counter.trump_ceilings == [21, 21, 9, 0]
    assert (counter.places("QH"), counter.places("KH")) == ([0, counter.aside], [])


def test_a_game_seen_from_one_seat_refuses_what_no_deal_allows():
    game = taken("garde", "1H-KH", "10T", "1C-KC 2T-5T", "1D-KD 1S-4S", dog="5S-9S KS")
    game.reveal_dog()
    game.add(DiscardEvent(cards("1H-6H")))
    seen = played(game, "KH 10T 2T 1D").copy_as(3)
    for card in ("KH", "KD", "KS"):
        with refused("card-not-held"):
            seen.check_card(card)
    with refused("must-follow-suit"):
        played(seen, "10S 3T 1S 21T")
    with refused("call-not-allowed"):
        taken("garde", "", "KH", "", "", "").copy_as(1).add(CallEvent("QS"))


def test_a_preset_deal_is_not_sent_to_the_seats():
    [(_, turn)] = begin("tarot", 5, {"deal": OWNERS, "taker": 1}).take_messages()
    assert turn.setup.options["taker"] == 1
    assert "deal" not in turn.setup.options
