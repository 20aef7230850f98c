/* What a game tells the search: which actions are promising, which deals are likely, and what a
   position is worth. A network judges them, with weights that learning.c fits and Python keeps. */
#pragma once

#include "network.h"
#include "rules.h"

enum { MAX_OPTIONS = 192 };

typedef struct {
    int action;
    float merit;
    float bonus; /* points that it is played as if it gained, for a reason other than the score */
    const Head *head; /* gives the merit from the facts. If it is NULL, the game sets the merit. */
    Facts facts;
} Option;

typedef struct {
    int count;
    float scale; /* the points that one unit of merit stands for */
    Facts facts; /* those that hold for every option */
    Option list[MAX_OPTIONS];
} Options;

/* The context of one search. */
typedef struct {
    const Rules *rules;
    const float *weights;
    DealCounts *deal_counts;
    Rng rng;
    int64_t spent;     /* of the budget, in which an action costs 1 */
    const State *root; /* where the decision is being made */
} Thinker;

/* Asks a `worth` to add `error` times its derivative by each weight to the gradient. */
typedef struct {
    Gradient gradient;
    float error;
} Lesson;

struct Strategy {
    int weight_count;
    int cost;    /* of the budget, for listing the options or for looking ahead from one */
    int breadth; /* how many moves the search tries */
    int horizon; /* how many outcomes of chance a playout goes past */
    int trust;   /* a move's merit counts as much as this many playouts */

    /* Lists the actor's sensible actions, at least one, from what the actor can see alone. */
    void (*options)(const Thinker *, const State *, Options *);
    /* Deals anew all that the actor cannot see. Returns how likely the others then were to play as
       they did, to within a constant factor. */
    double (*imagine)(Thinker *, State *);
    /* The points that a seat may expect in the end, where more is better. No seat is to move.
       The lesson is NULL unless the weights are being fitted. */
    double (*worth)(const Thinker *, const State *, int seat, const Lesson *);

    /* NULL, unless the game has a slower and better way to a merit than the option's head. The
       head is then fitted to it, and serves to pick the few options that are worth the time. */
    float (*look_ahead)(const Thinker *, const State *, int action);
    int shortlist; /* how many options a playout looks ahead from */
};

static inline Option *add_option(Options *options, int action, const Head *head) {
    Option *option = &options->list[options->count++];
    option->action = action;
    option->head = head;
    option->facts.count = 0;
    option->merit = option->bonus = 0;
    return option;
}

/* Returns the weight times `points`, as one term of a `worth`. Given a lesson, it also adds to the
   weight's gradient. */
static inline float weigh(const float *weight, float points, const Lesson *lesson) {
    if (lesson)
        *(float *)changes_of(&lesson->gradient, weight) += lesson->error * points;
    return points * *weight;
}

/* As `weigh`, with the network's prediction for some facts in place of the single weight. */
static inline float weigh_facts(const Head *head, const Facts *facts, float points,
                                const Lesson *lesson) {
    if (lesson)
        learn(&lesson->gradient, head, &(Facts){0}, facts, lesson->error * points);
    return points * predict(head, &(Row){{0}}, facts);
}

/* A number as an index into a table of `size` weights. */
static inline int capped(int number, int size) {
    return number < 0 ? 0 : number < size ? number : size - 1;
}
