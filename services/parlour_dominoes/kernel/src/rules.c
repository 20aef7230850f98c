/* The dealing, the dealer's choice and the totals, as in state.py. */
#include "parlour/kernel/export.h"

#include "dominoes.h"
#include "parlour/kernel/dealing.h"
#include "tricks.h"

enum { MAX_DEALS = 1000, MAX_TOTAL = 1000000 };

static void await_deal(Series *series) {
    series->state.actor = series->finished == series->deals ? OVER : CHANCE;
}

static void start(State *state, Numbers *numbers) {
    Series *series = (Series *)state;
    series->dominoes_only = take_flag(numbers);
    series->ace_run = take_flag(numbers);
    series->deals = take(numbers, 1, series->dominoes_only ? MAX_DEALS : PLAYERS * CONTRACTS);
    series->finished = take(numbers, 0, series->deals);
    for (int seat = 0; seat < PLAYERS; seat++) {
        series->totals[seat] = take(numbers, -MAX_TOTAL, MAX_TOTAL);
        series->used[seat] = take(numbers, 0, (1 << CONTRACTS) - 1);
        int picks = series->dominoes_only ? 0 : (series->finished + PLAYERS - 1 - seat) / PLAYERS;
        require(numbers, count_bits(series->used[seat]) == picks);
    }
    state->players = PLAYERS;
    state->actions = series->dominoes_only ? FIRST_CONTRACT : FIRST_CONTRACT + CONTRACTS;
    state->observation_size = observation_size(series->dominoes_only);
    await_deal(series);
}

static void begin_deal(Series *series, const uint8_t *deck) {
    series->deal = (Deal){.contract = series->dominoes_only ? DOMINOES : NO_CONTRACT};
    for (int index = 0; index < DECK; index++)
        series->deal.hands[index / HAND] |= only(deck[index]);
    series->state.actor = dealer(series);
}

/* The hands, one after another. */
static void follow(State *state, Numbers *numbers) {
    uint8_t deck[DECK];
    Cards seen = 0;
    for (int index = 0; index < DECK; index++)
        seen |= only(deck[index] = (uint8_t)take(numbers, 0, DECK - 1));
    if (require(numbers, state->actor == CHANCE && seen == ALL_CARDS))
        begin_deal((Series *)state, deck);
}

static void draw(State *state, Rng *rng) {
    uint8_t deck[DECK];
    for (int card = 0; card < DECK; card++)
        deck[card] = (uint8_t)card;
    shuffle(deck, DECK, rng);
    begin_deal((Series *)state, deck);
}

static int legal(const State *state, Action *list) {
    const Series *series = (const Series *)state;
    const Deal *deal = &series->deal;
    uint64_t actions;
    if (deal->contract == NO_CONTRACT)
        actions = ((bit(CONTRACTS) - 1) & ~series->used[state->actor]) << FIRST_CONTRACT;
    else if (deal->contract == DOMINOES)
        actions = legal_dominoes(deal, state->actor);
    else
        actions = legal_trick_cards(deal, state->actor);
    return (int)(list_actions(list, actions, 0) - list);
}

static void score_deal(Series *series) {
    for (int seat = 0; seat < PLAYERS; seat++)
        series->totals[seat] += series->deal.points[seat];
    series->finished++;
    await_deal(series);
}

static bool step(State *state, int action) {
    Series *series = (Series *)state;
    int contract = series->deal.contract;
    if (contract == NO_CONTRACT) {
        series->deal.contract = action - FIRST_CONTRACT;
        series->used[state->actor] |= 1u << series->deal.contract;
    } else if (contract == DOMINOES ? play_domino(series, action) : play_to_trick(series, action)) {
        score_deal(series);
    }
    return true;
}

static void redeal(State *state, int observer, DealCounts *counts, Rng *rng) {
    Deal *deal = &((Series *)state)->deal;
    uint64_t others = (bit(PLAYERS) - 1) ^ bit(observer);
    Dealing dealing = {0};
    FOR_EACH_BIT(seat, others)
        dealing.constraints.room[seat] = count_bits(deal->hands[seat]);
    FOR_EACH_BIT(card, (Cards) ~(deal->table | deal->hands[observer])) {
        unsigned allowed = 0;
        FOR_EACH_BIT(seat, others)
            allowed |= !has_bit(deal->lacks[seat], card) << seat;
        add_card(&dealing, card, allowed);
    }
    if (!deal_out(&dealing, counts, rng))
        return;
    FOR_EACH_BIT(seat, others)
        deal->hands[seat] = 0;
    for (int index = 0; index < dealing.constraints.count; index++)
        deal->hands[dealing.places[index]] |= only(dealing.cards[index]);
}

static void scores(const State *state, double *totals) {
    for (int seat = 0; seat < PLAYERS; seat++)
        totals[seat] = ((const Series *)state)->totals[seat];
}

static uint64_t history(const State *state) {
    const Deal *deal = &((const Series *)state)->deal;
    return digest_of_cards(deal->order, deal->cards_played);
}

static const Rules RULES = {
    sizeof(Series), start, follow, draw, legal, step, redeal, observe, scores, &STRATEGY,
    .history = history,
};

PyMODINIT_FUNC PyInit__kernel(void) { return export_rules(&RULES); }
