/* The chips of one hand, as in betting.py. The actor is CHANCE once a round is over. */
#pragma once

#include "table.h"

static inline Chips to_call(const Betting *betting) {
    return lesser(betting->high - betting->bets[betting->actor], betting->stacks[betting->actor]);
}

static inline Chips all_in(const Betting *betting) {
    return betting->bets[betting->actor] + betting->stacks[betting->actor];
}

static inline Chips least_raise(const Betting *betting) {
    return lesser(betting->high + betting->full_raise, all_in(betting));
}

static inline Chips greatest_raise(const Betting *betting) {
    if (!betting->is_pot_limit)
        return all_in(betting);
    Chips by_pot = betting->high + betting->pot + to_call(betting);
    return lesser(greater(by_pot, least_raise(betting)), all_in(betting));
}

/* Opens the first round, with the antes and blinds in. */
void post(Betting *betting, const Stakes *stakes, int seats, bool is_pot_limit);
void open_round(Betting *betting, int after);
bool may_raise(const Betting *betting);

void fold(Betting *betting);
void check_or_call(Betting *betting);
void raise_to(Betting *betting, Chips amount);

/* Gives back what nobody matched, and moves the bets to the middle. */
void close_round(Betting *betting);
