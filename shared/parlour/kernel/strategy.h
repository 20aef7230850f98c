/* What a game tells the search: which actions are promising, which deals are likely, and what a
   position is worth. Each is a sum of weights, which learning.c fits and Python keeps. */
#pragma once

#include "rules.h"

enum { MAX_OPTIONS = 32, MAX_TERMS = 16 };

typedef struct {
    int action, term_count;
    float merit;
    float bonus; /* points that it is played as if it gained, for a reason other than the score */
    const float *terms[MAX_TERMS]; /* the weights that it is the sum of, if they are to be fitted */
} Option;

typedef struct {
    int count;
    float scale; /* the points that one unit of merit stands for */
    Option list[MAX_OPTIONS];
} Options;

/* The context of one search. */
typedef struct {
    const Rules *rules;
    const float *weights;
    DealCounts *deal_counts;
    Rng rng;
    int64_t spent; /* of the budget, which is counted in actions */
} Thinker;

struct Strategy {
    int weight_count;
    int breadth; /* how many moves the search tries */
    int horizon; /* how many outcomes of chance a playout goes past */
    int trust;   /* a move's merit counts as much as this many playouts */

    /* Lists the actor's sensible actions, at least one, from what the actor can see alone. */
    void (*options)(const Thinker *, const State *, Options *);
    /* Deals anew all that the actor cannot see. Returns how likely the others then were to play as
       they did, to within a constant factor. */
    double (*imagine)(Thinker *, State *);
    /* The points that a seat may expect in the end, where more is better. No seat is to move.
       Unless `slopes` is NULL, the derivative by each weight is added to it. */
    double (*worth)(const Thinker *, const State *, int seat, float *slopes);
};

static inline Option *add_option(Options *options, int action) {
    Option *option = &options->list[options->count++];
    option->action = action;
    option->term_count = 0;
    option->merit = option->bonus = 0;
    return option;
}

static inline void add_term(Option *option, const float *weight) {
    option->merit += *weight;
    option->terms[option->term_count++] = weight;
}

/* One term of a `worth`. */
static inline float weigh(const Thinker *thinker, const float *weight, float amount,
                          float *slopes) {
    if (slopes)
        slopes[weight - thinker->weights] += amount;
    return *weight * amount;
}

/* A number as an index into a table of `size` weights. */
static inline int capped(int number, int size) {
    return number < 0 ? 0 : number < size ? number : size - 1;
}
