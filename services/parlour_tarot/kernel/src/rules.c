/* The options, the presets and the dealing, as in state.py. */
#include "parlour/kernel/export.h"

#include "deal.h"

enum { MAX_DEALS = 500, MAX_SHUFFLES = 1000000, MAX_HALF_TOTAL = 100000000 };
static const double BIDDING_RATE = 0.2; /* as in `cautious_random` */

static void take_deck(Numbers *numbers, uint8_t *deck) {
    Cards seen = NO_CARDS;
    for (int index = 0; index < DECK; index++)
        seen = join(seen, only(deck[index] = (uint8_t)take(numbers, 0, DECK - 1)));
    require(numbers, size_of(seen) == DECK);
}

static void start(State *state, Numbers *numbers) {
    Series *series = (Series *)state;
    int players = state->players = take(numbers, FEWEST_PLAYERS, MOST_PLAYERS);
    series->dog_size = players == 5 ? 3 : 6;
    series->hand_size = (DECK - series->dog_size) / players;
    series->with_call = take(numbers, 0, players == 5);
    series->lead_called_suit = take_flag(numbers);
    series->equal_split = take_flag(numbers);
    series->redeal = take_flag(numbers);
    series->deals = take(numbers, 1, MAX_DEALS);
    series->finished = take(numbers, 0, series->deals);
    series->shuffles = take(numbers, 0, MAX_SHUFFLES);
    series->redeals = take(numbers, 0, MAX_REDEALS);
    for (int seat = 0; seat < players; seat++)
        series->half_totals[seat] = take(numbers, -MAX_HALF_TOTAL, MAX_HALF_TOTAL);
    series->preset_taker = take(numbers, NOBODY, players - 1);
    series->preset_call = take(numbers, NO_CARD, CALLS - 1);
    if ((series->has_preset_deal = take_flag(numbers)))
        take_deck(numbers, series->preset_deal);
    state->actor = series->finished == series->deals ? OVER : CHANCE;
    state->actions = ACTIONS;
    state->observation_size = observation_size(players);
}

static void follow(State *state, Numbers *numbers) {
    uint8_t deck[DECK];
    take_deck(numbers, deck);
    if (require(numbers, state->actor == CHANCE))
        begin_deal((Series *)state, deck);
}

static void draw(State *state, Rng *rng) {
    Series *series = (Series *)state;
    if (series->has_preset_deal && !series->shuffles) {
        begin_deal(series, series->preset_deal);
        return;
    }
    uint8_t deck[DECK];
    for (int card = 0; card < DECK; card++)
        deck[card] = (uint8_t)card;
    shuffle(deck, DECK, rng);
    begin_deal(series, deck);
}

static void scores(const State *state, double *totals) {
    for (int seat = 0; seat < state->players; seat++)
        totals[seat] = ((const Series *)state)->half_totals[seat] / 2.0;
}

/* It bids rarely, and announces no slam. */
static void play_at_random(State *state, Rng *rng) {
    const Deal *deal = &((Series *)state)->deal;
    Action actions[ACTIONS];
    if (deal->step == DECLARING) {
        step(state, NO_SLAM);
    } else if (deal->step == BIDDING) {
        bool bids = deal->contract < GARDE && random_share(rng) < BIDDING_RATE;
        step(state, FIRST_BID + (bids ? deal->contract + 1 : PASS));
    } else {
        while (!step(state, actions[random_below(rng, legal(state, actions))])) {}
    }
}

static uint64_t history(const State *state) {
    const Deal *deal = &((const Series *)state)->deal;
    return digest_of_cards(deal->order, deal->cards_played);
}

static const Rules RULES = {
    sizeof(Series), start, follow, draw, legal, step, redeal, observe, scores, &STRATEGY,
    .play_at_random = play_at_random,
    .history = history,
};

PyMODINIT_FUNC PyInit__kernel(void) { return export_rules(&RULES); }
