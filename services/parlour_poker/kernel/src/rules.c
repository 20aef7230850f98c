/* The options, the button and the dealing, as in state.py. */
#include "parlour/kernel/export.h"

#include "betting.h"
#include "hand.h"

/* With these, a size times a pot fits in 63 bits. */
#define MAX_CHIPS INT64_C(100000000000)
enum { MAX_HANDS = 1000, MAX_RAISE_SIZE = 100 * 1000 };

static void start(State *state, Numbers *numbers) {
    Table *table = (Table *)state;
    int players = state->players = take(numbers, 2, MAX_PLAYERS);
    table->is_omaha = take_flag(numbers);
    table->small_blind = take_long(numbers, 1, MAX_CHIPS);
    table->big_blind = take_long(numbers, 1, MAX_CHIPS);
    table->ante = take_long(numbers, 0, MAX_CHIPS);
    table->big_blind_ante = take_long(numbers, 0, MAX_CHIPS);
    table->carry = take_flag(numbers);
    table->hands = take(numbers, 1, MAX_HANDS);
    table->finished = take(numbers, 0, table->hands);
    table->moves = take(numbers, 0, MAX_MOVES);
    table->button = take(numbers, NOBODY, players - 1);
    table->big_blind_seat = take(numbers, NOBODY, players - 1);
    for (int seat = 0; seat < players; seat++) {
        table->stacks[seat] = take_long(numbers, 0, MAX_CHIPS);
        table->totals[seat] = take_long(numbers, -MAX_HANDS * MAX_CHIPS, MAX_HANDS * MAX_CHIPS);
    }
    table->raise_count = take(numbers, 0, MAX_RAISE_SIZES);
    for (int size = 0; size < table->raise_count; size++)
        table->raise_sizes[size] = take(numbers, 0, MAX_RAISE_SIZE);
    state->actions = FIRST_RAISE + table->raise_count + 1;
    state->observation_size = observation_size(players);
    await_hand(table);
}

static Cards take_cards(Numbers *numbers, int count, Cards *dealt) {
    Cards cards = 0;
    while (count--) {
        Cards card = bit(take(numbers, 0, DECK - 1));
        require(numbers, !(*dealt & card));
        *dealt |= card;
        cards |= card;
    }
    return cards;
}

/* It takes any stakes, as a view does, so that a hand history can be followed too. */
static void follow_deal(Table *table, Numbers *numbers) {
    int players = table->state.players;
    Stakes stakes = {0};
    Cards holes[MAX_PLAYERS], dealt = 0;
    stakes.button = take(numbers, 0, players - 1);
    stakes.big_blind = take(numbers, 0, players - 1);
    stakes.min_bet = take_long(numbers, 1, MAX_CHIPS);
    stakes.dead_antes = take_flag(numbers);
    for (int seat = 0; seat < players; seat++) {
        stakes.stacks[seat] = take_long(numbers, 0, MAX_CHIPS);
        stakes.antes[seat] = take_long(numbers, 0, MAX_CHIPS);
        stakes.blinds[seat] = take_long(numbers, 0, MAX_CHIPS);
        holes[seat] = take_cards(numbers, stakes.stacks[seat] ? hole_size(table) : 0, &dealt);
    }
    if (require(numbers, without_lowest(seats_with_chips(stakes.stacks, players))))
        begin_hand(table, &stakes, holes);
}

static void follow_raise(Table *table, Numbers *numbers) {
    Chips amount = take_raise(&table->hand.betting, numbers);
    if (!numbers->is_refused)
        play(table, FIRST_RAISE, amount);
}

/* A deal, the board's next cards, or the amount of a raise. */
static void follow(State *state, Numbers *numbers) {
    Table *table = (Table *)state;
    if (!table->in_hand)
        follow_deal(table, numbers);
    else if (state->actor == CHANCE)
        deal_board(table, take_cards(numbers, cards_due(&table->hand), &table->hand.dealt));
    else
        follow_raise(table, numbers);
}

static Cards draw_cards(Rng *rng, int count, Cards *dealt) {
    Cards before = *dealt;
    while (count) {
        Cards card = bit(random_below(rng, DECK));
        count -= !(*dealt & card);
        *dealt |= card;
    }
    return *dealt ^ before;
}

static Stakes next_stakes(const Table *table) {
    int players = table->state.players, small;
    unsigned seated = seats_with_chips(table->stacks, players);
    Stakes stakes = {.min_bet = table->big_blind, .dead_antes = table->big_blind_ante > 0};
    if (count_bits(seated) == 2) {
        /* The big blind moves rather than the button, so that nobody posts it twice running. */
        stakes.big_blind = next_seat(seated, table->big_blind_seat);
        small = stakes.button = next_seat(seated, stakes.big_blind);
    } else {
        stakes.button = next_seat(seated, table->button == NOBODY ? players - 2 : table->button);
        small = next_seat(seated, stakes.button);
        stakes.big_blind = next_seat(seated, small);
    }
    FOR_EACH_BIT(seat, seated) {
        stakes.stacks[seat] = table->stacks[seat];
        stakes.antes[seat] = table->ante;
    }
    stakes.blinds[small] = table->small_blind;
    stakes.blinds[stakes.big_blind] = table->big_blind;
    stakes.antes[stakes.big_blind] += table->big_blind_ante;
    return stakes;
}

/* As in state.py, a hand's first five cards are left for the board, and every seat has its place
   after them. So the same generator gives the same cards, whoever has chips or folds. */
static void draw(State *state, Rng *rng) {
    Table *table = (Table *)state;
    if (table->in_hand) {
        deal_board(table, draw_cards(rng, cards_due(&table->hand), &table->hand.dealt));
        return;
    }
    Stakes stakes = next_stakes(table);
    Cards holes[MAX_PLAYERS], dealt = 0;
    draw_cards(rng, BOARD, &dealt);
    for (int seat = 0; seat < state->players; seat++) {
        Cards hole = draw_cards(rng, hole_size(table), &dealt);
        holes[seat] = stakes.stacks[seat] ? hole : 0;
    }
    begin_hand(table, &stakes, holes);
}

/* While anyone is to move, no hand has been shown. */
static void redeal(State *state, int observer, DealCounts *counts, Rng *rng) {
    Hand *hand = &((Table *)state)->hand;
    hand->dealt = hand->holes[observer] | hand->boards[hand->street];
    for (int seat = 0; seat < state->players; seat++)
        if (seat != observer && hand->holes[seat])
            hand->holes[seat] = draw_cards(rng, hole_size((Table *)state), &hand->dealt);
}

static void scores(const State *state, double *totals) {
    for (int seat = 0; seat < state->players; seat++)
        totals[seat] = (double)((const Table *)state)->totals[seat];
}

static int deal_number(const State *state) { return ((const Table *)state)->finished; }

static uint64_t history(const State *state) { return ((const Table *)state)->hand.history; }

static const Rules RULES = {
    sizeof(Table), start, follow, draw, legal, step, redeal, observe, scores,
    .deal_number = deal_number,
    .play_at_random = play_at_random,
    .nearest_action = nearest_action,
    .history = history,
};

PyMODINIT_FUNC PyInit__kernel(void) { return export_rules(&RULES); }
