/* Counterfactual regret minimisation. solution.py says what each array holds. */
#pragma once

#include <stdbool.h>

enum { MAX_BUCKETS = 169, LEVELS = 16, MAX_DEPTH = 40 };
enum { HERO, RIVAL, FOLD, SHOWDOWN, DEAL };

/* A node's children follow it, each with all that is below it. */
typedef struct {
    int kind, end;
    float stake, toll;
} Node;

typedef struct {
    const Node *nodes;
    int count, buckets;
    const float *ranges, *habitual, *edges, *futures;
    /* These have a row of `buckets` for each node, and start at zero. */
    float *strategy, *values, *regrets, *latest;
} Problem;

/* Whether `solve` can walk these nodes without leaving them. */
bool is_tree(const Node *nodes, int count);
void solve(const Problem *problem, int iterations);
