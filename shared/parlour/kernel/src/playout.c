#include "playout.h"

int64_t play_out(const Rules *rules, State *state, Rng *rng) {
    Action legal[MAX_ACTIONS];
    int64_t moves = 0;
    for (settle(rules, state, rng); state->actor != OVER; settle(rules, state, rng))
        moves += rules->step(state, legal[random_below(rng, rules->legal(state, legal))]);
    return moves;
}
