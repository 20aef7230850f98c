/* The options, the presets and the dealing, as in state.py. */
#include "parlour/kernel/export.h"

#include "deal.h"

enum { MAX_DEALS = 500, MAX_SHUFFLES = 1000000, MAX_HALF_TOTAL = 100000000 };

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

static const Rules RULES = {
    sizeof(Series), start, follow, draw, legal, step, redeal, observe, scores, &STRATEGY,
};

PyMODINIT_FUNC PyInit__kernel(void) { return export_rules(&RULES); }
