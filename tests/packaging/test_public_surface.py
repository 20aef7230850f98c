"""What a program may rely on is deliberate: a name joins this list, and never leaves it."""

from importlib import import_module

import pytest

PUBLIC = {
    "parlour": """
        CHANCE OVER Amount Bot Breach Ejected Ejection Event Game IllegalMove Legal Luck Moved
        Options ParlourError Pick Record Result Score State Turn View best_move deal_out find_game
        game_names play_out random_move read_records verify
        ErrorCode GameResult ScoreProfile SeatResult
        Encoding Field
    """,
    "parlour.client": """
        BlockingSession BlockingTable ChatEvent Client ErrorEvent GameEvent HostEvent Place
        PlayerEvent SeatEvent ServerEvent Session SpectatorEvent StateEvent StatsEvent TableEvent
        TableHandle
    """,
    "parlour.envs": """
        Batch SlowPathWarning aec as_bot decode encode gym
        Dataset Position dataset evaluate search_values state state_of vector
    """,
    "parlour.kernel": """
        Compiled Estimate KernelState Searcher include_folder kernel_search ranked_estimates
    """,
    "parlour.kernel.fitting": "Practice fitted save",
    "parlour.testing": "CHECKS Cases GameFault cases_of check_game",
    "parlour_carcassonne": """
        CARCASSONNE Administrator CarcassonneView Claim CompletedRegion Follower GameScored Graph
        Player RefereeFault RegionCompleted RegionCounted SeatWithdrawn Segment Tile TileDiscarded
        TileDrawn Turn Violation
    """,
    "parlour_dominoes": "DOMINOES GUILLOTINE DealScored Dealt GuillotineView TrickWon WentOut",
    "parlour_poker": """
        BestFive Equity HandInfo best5 card_name equity eval5 eval7 eval_many hand_description
        hand_info parse_cards parse_range
        HandEquity best_omaha equity_by_hand eval_omaha eval_omaha_many
    """,
    "parlour_poker.client": "PokerClient",
    "parlour_poker.holdem": """
        HOLDEM BetReturned BoardDealt Dealt HandEnded HoldemView Mucked PotWon Ranked Showed
        OMAHA
    """,
    "parlour_poker.holdem.phh": "History Outcome check dumps export read_histories",
    "parlour_tarot": """
        DECK TAROT BidEvent Bill CallEvent CallImposed CardEvent ContractTaken Counter DealAllEvent
        DealEvent DealScored DealVoided Dealt DeclarationEvent DiscardEvent DogEvent DogShown
        GameEvent HandfulEvent Outcome Reckoning Revelation SetupEvent TarotGame TarotView TrickWon
        card_number player_name player_number score
    """,
}


@pytest.mark.parametrize("name", PUBLIC)
def test_the_public_names_are_exactly_these(name):
    module = import_module(name)
    assert sorted(module.__all__) == sorted(PUBLIC[name].split())
    assert all(hasattr(module, each) for each in module.__all__)
