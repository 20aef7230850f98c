/* The fields of encoding.py, in their order. */
#include "betting.h"
#include "parlour/kernel/observation.h"

int observation_size(int players) {
    return STREETS * DECK + STREETS + 3 + players * (7 + (2 + KEPT_RAISES) * STREETS);
}

static float in_big_blinds(const Table *table, Chips chips) {
    return (float)((double)chips / (double)table->big_blind);
}

static float *put_chips(float *out, const Table *table, int observer, const Chips *chips) {
    FOR_EACH_SEAT(seat, &table->state, observer)
        *out++ = in_big_blinds(table, chips[seat]);
    return out;
}

static float *put_counts(float *out, const State *state, int observer,
                         const uint16_t counts[STREETS][MAX_PLAYERS]) {
    for (int street = 0; street < STREETS; street++)
        FOR_EACH_SEAT(seat, state, observer)
            *out++ = counts[street][seat];
    return out;
}

static void put_raises(float *out, const Table *table, int observer) {
    const Hand *hand = &table->hand;
    int players = table->state.players;
    put_zeros(out, STREETS * KEPT_RAISES * players);
    for (int street = 0; street <= hand->street; street++)
        for (int raise = 0; raise < hand->kept[street]; raise++) {
            int place = seat_at(&table->state, players - observer, hand->raisers[street][raise]);
            out[(street * KEPT_RAISES + raise) * players + place] =
                in_big_blinds(table, hand->raised_to[street][raise]);
        }
}

void observe(const State *state, int observer, float *out) {
    const Table *table = (const Table *)state;
    const Hand *hand = &table->hand;
    const Betting *betting = &hand->betting;
    out = put_bits(out, hand->holes[observer], DECK);
    for (int street = 1; street < STREETS; street++)
        out = put_bits(out, hand->boards[street] & ~hand->boards[street - 1], DECK);
    out = put_one(out, hand->street, STREETS);
    out = put_seat(out, state, observer, state->actor);
    out = put_seat(out, state, observer, table->button);
    out = put_seats(out, state, observer, betting->live);
    out = put_chips(out, table, observer, betting->stacks);
    out = put_chips(out, table, observer, betting->bets);
    out = put_chips(out, table, observer, betting->staked);
    *out++ = in_big_blinds(table, betting->pot);
    *out++ = in_big_blinds(table, to_call(betting));
    out = put_counts(out, state, observer, hand->raises);
    out = put_counts(out, state, observer, hand->calls);
    out = put_chips(out, table, observer, table->totals);
    *out++ = (float)(table->hands - table->finished - 1);
    put_raises(out, table, observer);
}
