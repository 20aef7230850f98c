/* Writing an observation. Each function writes a field whole, and returns where the next begins. */
#pragma once

#include <string.h>

#include "rules.h"

/* Seats are observed from the observer's own, going left: this is the one in `place`. */
static inline int seat_at(const State *state, int observer, int place) {
    int seat = observer + place;
    return seat < state->players ? seat : seat - state->players;
}

#define FOR_EACH_SEAT(seat, state, observer)                                                       \
    for (int place_ = 0, seat;                                                                     \
         place_ < (state)->players && (seat = seat_at(state, observer, place_), true); place_++)

static inline float *put_bits(float *out, uint64_t bits, int count) {
    static const float NIBBLES[16][4] = {
        {0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0},
        {0, 1, 1, 0}, {1, 1, 1, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1},
        {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
    };
    for (; count >= 4; count -= 4, out += 4, bits >>= 4)
        memcpy(out, NIBBLES[bits & 15], sizeof *NIBBLES);
    for (; count > 0; count--, bits >>= 1)
        *out++ = NIBBLES[bits & 1][0];
    return out;
}

/* A 1 at `index`, or nowhere if that is negative. */
static inline float *put_one(float *out, int index, int count) {
    return put_bits(out, index < 0 ? 0 : bit(index), count);
}

static inline float *put_seats(float *out, const State *state, int observer, uint64_t seats) {
    return put_bits(out, (seats | seats << state->players) >> observer, state->players);
}

/* A 1 for the seat, or nowhere for NOBODY. */
static inline float *put_seat(float *out, const State *state, int observer, int seat) {
    return put_seats(out, state, observer, seat < 0 ? 0 : bit(seat));
}

static inline float *put_zeros(float *out, int count) {
    memset(out, 0, count * sizeof *out);
    return out + count;
}
