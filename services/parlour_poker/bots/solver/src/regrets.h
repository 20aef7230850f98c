/* Counterfactual regret minimisation. solution.py says what each array holds. */
#pragma once

#include <stdbool.h>

/* A range is a weight for each bucket in the current round, and for each level of final strength
 * in the last. In a round between them it is both: the buckets first, and then the levels. */
enum { BUCKETS = 48, LEVELS = 16, BOTH = BUCKETS + LEVELS };
enum { MAX_ACTIONS = 8, MAX_DEPTH = 40 };
enum { HERO, RIVAL, FOLD, SHOWDOWN, HALF_DEAL, FULL_DEAL };

/* A node's children follow it, each with all that is below it. `size` counts all those nodes. */
typedef struct {
    int kind, size;
    float stake;
} Node;

/* What the solver has learnt about the action that leads to a node. */
typedef struct {
    float regrets[BOTH], chances[BOTH];
} Action;

typedef struct {
    const Node *nodes;
    int count;
    const float *ranges, *habits, *meetings, *edges, *futures;
    /* These have a row for each node, and start at zero. */
    float *strategy, *values;
    Action *actions;
} Problem;

/* Whether `solve` can walk these nodes without leaving them. */
bool is_tree(const Node *nodes, int count);
void solve(const Problem *problem, int iterations);
