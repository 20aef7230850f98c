/* The fields of encoding.py, in their order. */
#include "series.h"

#include "parlour/kernel/observation.h"

int observation_size(bool dominoes_only) {
    int common = (2 + 2 * PLAYERS) * DECK + HAND + 1 + 5 * PLAYERS + 1;
    return dominoes_only ? common : common + (1 + PLAYERS) * CONTRACTS + DECK + PLAYERS;
}

void observe(const State *state, int observer, float *out) {
    const Series *series = (const Series *)state;
    const Deal *deal = &series->deal;
    out = put_bits(out, deal->hands[observer], DECK);
    out = put_bits(out, deal->table, DECK);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_bits(out, deal->played[seat], DECK);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_bits(out, deal->lacks[seat] & ~deal->table, DECK);
    out = put_bits(out, deal->spinners, HAND);
    *out++ = deal->in_run;
    out = put_seat(out, state, observer, state->actor);
    out = put_seat(out, state, observer, dealer(series));
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)count_bits(deal->hands[seat]);
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)deal->points[seat];
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)series->totals[seat];
    *out++ = (float)(series->deals - series->finished - 1);
    if (series->dominoes_only)
        return;
    out = put_one(out, deal->contract, CONTRACTS);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_bits(out, series->used[seat], CONTRACTS);
    out = put_bits(out, deal->trick, DECK);
    int leader = (state->actor + PLAYERS - deal->cards_played % PLAYERS) % PLAYERS;
    put_seat(out, state, observer, deal->trick ? leader : NOBODY);
}
