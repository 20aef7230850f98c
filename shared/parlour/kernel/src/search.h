/* The search of the house bots. Each candidate is played out on the same imagined deals, with the
   same luck, and those that fall clearly behind are dropped. */
#pragma once

#include "candidates.h"

typedef struct {
    Move move;
    double value; /* the actor's worth after it */
    double error; /* the standard error of its difference from the first; INFINITY if unknown */
} Estimate;

/* Writes an estimate for each candidate, the one to play first, and returns their number. It may
   stop short of the budget once the choice is clear. `room` is for two states. */
int appraise(Thinker *thinker, const State *state, int64_t budget, const Move *wanted, void *room,
             Estimate *estimates);
