/* A deal of Dominoes, as in dominoes.py. */
#pragma once

#include "series.h"

enum { FIRST_OUT = -30, SECOND_OUT = -10 };

static inline Cards neighbours(Cards cards) {
    return (cards << 1 & ~SEVENS) | (cards >> 1 & ~ACES);
}

static inline Cards fitting_cards(const Deal *deal) {
    if (!deal->spinners)
        return ~(Cards)0;
    return deal->spinners | neighbours(deal->table);
}

static inline uint64_t legal_dominoes(const Deal *deal, int seat) {
    Cards cards = deal->hands[seat] & fitting_cards(deal);
    return cards | (uint64_t)(deal->in_run || !cards) << PASS;
}

static inline void end_turn(Series *series) {
    series->deal.in_run = false;
    series->state.actor = next_seat((bit(PLAYERS) - 1) & ~series->deal.out, series->state.actor);
}

/* Returns whether the deal is over. */
static inline bool play_domino(Series *series, int action) {
    Deal *deal = &series->deal;
    int seat = series->state.actor;
    if (action == PASS) {
        if (!deal->in_run)
            deal->lacks[seat] |= fitting_cards(deal);
        end_turn(series);
        return false;
    }
    lay_card(deal, seat, action);
    if (!deal->spinners)
        deal->spinners = SEVENS << action % HAND;
    if (deal->hands[seat]) {
        deal->in_run |= series->ace_run && only(action) & ACES & ~deal->spinners;
        if (!deal->in_run)
            end_turn(series);
        return false;
    }
    bool is_second = deal->out;
    deal->points[seat] = is_second ? SECOND_OUT : FIRST_OUT;
    deal->out |= 1u << seat;
    end_turn(series);
    return is_second;
}
