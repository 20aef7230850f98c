/* The fields of encoding.py, in their order. */
#include "series.h"

#include "parlour/kernel/observation.h"

enum { SUITS = TRUMPS + 1, TRUMP_CARDS = DECK - PETIT };

int observation_size(int players) {
    int each_seat = DECK + TRUMP_CARDS + BIDS + SUITS + 7 + 4;
    return STEPS + 5 * DECK + HANDFUL_KINDS + SUITS + CALLS + 2 + players * each_seat;
}

static inline float *put_cards(float *out, Cards cards) {
    return put_bits(put_bits(out, cards.plain, PETIT), cards.trumps, TRUMP_CARDS);
}

/* The seat that the observer has seen to have, or to have had, the called card. */
static int holder_of_call(const Series *series, int observer) {
    const Deal *deal = &series->deal;
    if (deal->called == NO_CARD)
        return NOBODY;
    if (deal->dog_shown && holds(deal->dog, deal->called))
        return deal->taker;
    Cards own =
        join(deal->seats[observer].hand, observer == deal->taker ? deal->discard : NO_CARDS);
    if (holds(own, deal->called))
        return observer;
    for (int seat = 0; seat < series->state.players; seat++)
        if (holds(deal->seats[seat].played, deal->called))
            return seat;
    return NOBODY;
}

static float *put_contract(float *out, const Series *series, int observer) {
    const State *state = &series->state;
    const Deal *deal = &series->deal;
    int holder = holder_of_call(series, observer);
    Cards shown = {0, deal->discard.trumps};
    out = put_seat(out, state, observer, deal->first);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_one(out, deal->seats[seat].bid, BIDS);
    out = put_seat(out, state, observer, deal->taker);
    out = put_seat(out, state, observer, deal->slam);
    out = put_one(out, deal->call, CALLS);
    out = put_seat(out, state, observer, holder == deal->taker ? NOBODY : holder);
    *out++ = deal->taker != NOBODY && (!series->with_call || holder == deal->taker);
    out = put_cards(out, deal->dog_shown ? deal->dog : NO_CARDS);
    out = put_cards(out, observer == deal->taker ? deal->discard : shown);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_bits(out, deal->seats[seat].handful, TRUMP_CARDS);
    return out;
}

static float *put_play(float *out, const State *state, const Deal *deal, int observer) {
    const Trick *trick = &deal->trick;
    const Seat *seats = deal->seats;
    out = put_cards(out, trick->cards);
    out = put_one(out, trick->led, SUITS);
    out = put_seat(out, state, observer, trick->count ? trick->leader : NOBODY);
    out = put_seat(out, state, observer, trick->count ? trick->winner : NOBODY);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_cards(out, seats[seat].played);
    FOR_EACH_SEAT(seat, state, observer)
        out = put_bits(out, seats[seat].voids, SUITS);
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)seats[seat].ceiling;
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)seats[seat].half_points / 2;
    FOR_EACH_SEAT(seat, state, observer) {
        *out++ = (float)count_bits(seats[seat].won_trumps & OUDLERS & ALL_TRUMPS);
    }
    return out;
}

void observe(const State *state, int observer, float *out) {
    const Series *series = (const Series *)state;
    const Deal *deal = &series->deal;
    bool is_actor = observer == state->actor;
    out = put_one(out, deal->step, STEPS);
    out = put_seat(out, state, observer, state->actor);
    out = put_cards(out, deal->seats[observer].hand);
    out = put_cards(out, is_actor ? deal->pick.chosen : NO_CARDS);
    out = put_one(out, is_actor ? deal->pick.handful_kind : NO_HANDFUL_KIND, HANDFUL_KINDS);
    out = put_contract(out, series, observer);
    out = put_play(out, state, deal, observer);
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)series->half_totals[seat] / 2;
    *out = (float)(series->deals - series->finished - 1);
}
