/* The moves that a search tries. */
#pragma once

#include "parlour/kernel/strategy.h"

enum { MAX_CANDIDATES = 12, MAX_MOVE_ACTIONS = 24 };

/* One action, or several, as a discard is. */
typedef struct {
    int count;
    Action actions[MAX_MOVE_ACTIONS];
    double regret; /* by the merits, how many points worse it is than the best */
    double bonus;  /* that of its first option */
} Move;

typedef struct {
    int count;
    int kept; /* the one that was asked for, or NOBODY */
    Move moves[MAX_CANDIDATES];
} Candidates;

/* The best by their merits, and `wanted` unless it has no actions. `scratch` is a state's room.
   It looks ahead from as many options as the budget allows. */
void list_candidates(Thinker *thinker, const State *state, State *scratch, const Move *wanted,
                     int64_t budget, Candidates *candidates);
