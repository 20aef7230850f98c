/* The search of the house bots. Each candidate is played out on the same imagined deals, with the
   same luck, and those that fall clearly behind are dropped. */
#pragma once

#include "candidates.h"

enum { MAX_BUDGET = 1000000000 };

typedef struct {
    Move move;
    double value; /* the actor's worth after it */
    double error; /* the standard error of its difference from the first; INFINITY if unknown */
} Estimate;

/* Writes an estimate for each candidate, the one to play first, and returns their number. It may
   stop short of the budget once the choice is clear. `room` is for two states. */
int appraise(Thinker *thinker, const State *state, int64_t budget, const Move *wanted, void *room,
             Estimate *estimates);
/* Makes the move that `appraise` lists first. */
void play_best_move(Thinker *thinker, State *state, int64_t budget, void *room);
/* Writes, for each action, the points by which the search judges it behind the move that it would
   make. That is minus infinity for an action that is illegal, or is not among the options. */
void value_actions(Thinker *thinker, const State *state, int64_t budget, void *room, float *values);
