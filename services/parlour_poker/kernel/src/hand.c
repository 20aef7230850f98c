#include "hand.h"

#include <stdlib.h>
#include <string.h>

#include "betting.h"

void await_hand(Table *table) {
    bool is_won = !without_lowest(seats_with_chips(table->stacks, table->state.players));
    bool is_over = is_won || table->finished == table->hands || table->moves >= MAX_MOVES;
    table->in_hand = false;
    table->state.actor = is_over ? OVER : CHANCE;
}

static void end_hand(Table *table) {
    Hand *hand = &table->hand;
    award(hand, table->button, table->is_omaha);
    for (int seat = 0; seat < table->state.players; seat++) {
        table->totals[seat] += hand->betting.stacks[seat] - hand->starting_stacks[seat];
        if (table->carry)
            table->stacks[seat] = hand->betting.stacks[seat];
    }
    table->finished++;
    await_hand(table);
}

static void go_on(Table *table) {
    Hand *hand = &table->hand;
    if ((table->state.actor = hand->betting.actor) >= 0)
        return;
    close_round(&hand->betting);
    if (!without_lowest(hand->betting.live) || hand->street == STREETS - 1)
        end_hand(table);
}

void begin_hand(Table *table, const Stakes *stakes, const Cards *holes) {
    Hand *hand = &table->hand;
    memset(hand, 0, sizeof *hand);
    for (int seat = 0; seat < table->state.players; seat++) {
        hand->starting_stacks[seat] = stakes->stacks[seat];
        hand->dealt |= hand->holes[seat] = holes[seat];
    }
    table->in_hand = true;
    table->button = stakes->button;
    table->big_blind_seat = stakes->big_blind;
    post(&hand->betting, stakes, table->state.players, table->is_omaha);
    go_on(table);
}

void deal_board(Table *table, Cards cards) {
    Hand *hand = &table->hand;
    hand->dealt |= cards;
    hand->street++;
    hand->boards[hand->street] = hand->boards[hand->street - 1] | cards;
    open_round(&hand->betting, table->button);
    go_on(table);
}

/* By a part of the pot as it stands after a call, or by the least that is allowed. */
static Chips sized_raise(const Betting *betting, int thousandths) {
    Chips amount = betting->high + (betting->pot + to_call(betting)) * thousandths / 1000;
    return greater(amount, least_raise(betting));
}

int legal(const State *state, Action *list) {
    const Table *table = (const Table *)state;
    const Betting *betting = &table->hand.betting;
    uint64_t actions = to_call(betting) ? bit(FOLD) | bit(CALL) : bit(CHECK);
    if (may_raise(betting)) {
        Chips smaller = 0, most = greatest_raise(betting);
        for (int size = 0; size < table->raise_count; size++) {
            Chips amount = sized_raise(betting, table->raise_sizes[size]);
            actions |= (uint64_t)((smaller < amount) & (amount < most)) << (FIRST_RAISE + size);
            smaller = amount;
        }
        actions |= bit(FIRST_RAISE + table->raise_count);
    }
    return (int)(list_actions(list, actions, 0) - list);
}

static void keep_raise(Hand *hand, int seat, Chips amount) {
    int street = hand->street, raise = hand->kept[street];
    if (raise == KEPT_RAISES)
        return;
    hand->raisers[street][raise] = (uint8_t)seat;
    hand->raised_to[street][raise] = amount;
    hand->kept[street]++;
}

void play(Table *table, int action, Chips amount) {
    Hand *hand = &table->hand;
    hand->calls[hand->street][table->state.actor] += action == CALL;
    hand->raises[hand->street][table->state.actor] += action >= FIRST_RAISE;
    hand->history = mix_seed(hand->history, action < FIRST_RAISE ? action : FIRST_RAISE + amount);
    if (action >= FIRST_RAISE)
        keep_raise(hand, table->state.actor, amount);
    if (action == FOLD)
        fold(&hand->betting);
    else if (action < FIRST_RAISE)
        check_or_call(&hand->betting);
    else
        raise_to(&hand->betting, amount);
    table->moves += table->moves < MAX_MOVES;
    go_on(table);
}

static Chips amount_of(const Table *table, int action) {
    const Betting *betting = &table->hand.betting;
    int size = action - FIRST_RAISE;
    bool is_sized = 0 <= size && size < table->raise_count;
    return is_sized ? sized_raise(betting, table->raise_sizes[size]) : greatest_raise(betting);
}

bool step(State *state, int action) {
    play((Table *)state, action, amount_of((Table *)state, action));
    return true;
}

void play_at_random(State *state, Rng *rng) {
    Table *table = (Table *)state;
    const Betting *betting = &table->hand.betting;
    int plain = to_call(betting) ? 2 : 1, kind = random_below(rng, plain + may_raise(betting));
    if (kind < plain) {
        play(table, plain == 1 ? CHECK : kind ? CALL : FOLD, 0);
        return;
    }
    Chips least = least_raise(betting), amounts = greatest_raise(betting) - least + 1;
    play(table, FIRST_RAISE, least + (Chips)(random_bits(rng) % (uint64_t)amounts));
}

Chips take_raise(const Betting *betting, Numbers *numbers) {
    require(numbers, may_raise(betting));
    return take_long(numbers, least_raise(betting), greatest_raise(betting));
}

int nearest_action(const State *state, Numbers *numbers, bool *is_exact) {
    const Table *table = (const Table *)state;
    Action actions[FIRST_RAISE + MAX_RAISE_SIZES + 1];
    Chips amount = take_raise(&table->hand.betting, numbers), least_gap = INT64_MAX;
    int nearest = NOBODY;
    for (int index = 0, count = legal(state, actions); index < count; index++) {
        Chips gap = llabs(amount_of(table, actions[index]) - amount);
        if (actions[index] >= FIRST_RAISE && gap < least_gap) {
            nearest = actions[index];
            least_gap = gap;
        }
    }
    *is_exact = !least_gap;
    return nearest;
}
