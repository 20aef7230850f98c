/* The interface of a game's kernel. Kernels serve search and training, and never referee.

   Actions and observations are those of the game's encoding.py. The lists of numbers that `start`
   and `follow` read are written by its compiled.py. */
#pragma once

#include <stddef.h>

#include "bits.h"
#include "numbers.h"
#include "random.h"

#define RULES_CAPSULE "parlour.kernel.rules"

enum { CHANCE = -1, OVER = -2, NOBODY = -1, MAX_PLAYERS = 9, MAX_ACTIONS = 1024 };

typedef uint16_t Action;

/* The first member of every game's state, which holds no pointers and is copied as bytes. */
typedef struct {
    int actor; /* a seat, CHANCE or OVER */
    int players, actions, observation_size;
    int draws; /* the outcomes that `settle_by_seed` has drawn; a game leaves it alone */
} State;

typedef struct Strategy Strategy;
typedef struct DealCounts DealCounts; /* what dealing.h keeps from one redeal to the next */

typedef struct {
    size_t state_size;

    /* These two check what they read. If they refuse it, the caller drops the state. */

    /* Sets up a state that is all zeros. */
    void (*start)(State *, Numbers *);
    /* Applies an outcome of chance, or a move that no action stands for. The game is not over. */
    void (*follow)(State *, Numbers *);

    /* Draws and applies the outcome of chance that is due. */
    void (*draw)(State *, Rng *);

    /* These four need a seat to be the actor. */

    /* Lists the legal actions in rising order, and returns their number, which is never 0. */
    int (*legal)(const State *, Action *);
    /* Takes a legal action. False if the move needs more actions, as a discard does. */
    bool (*step)(State *, int action);
    /* Deals anew all that the seat cannot see, in keeping with all that it has seen. Every such
       deal is equally likely. */
    void (*redeal)(State *, int seat, DealCounts *, Rng *);
    /* Writes every number of the seat's observation. */
    void (*observe)(const State *, int seat, float *);

    /* The totals so far, by seat. */
    void (*scores)(const State *, double *);

    /* For search.c, as strategy.h describes it. NULL if the game has a search of its own. */
    const Strategy *strategy;

    /* Each of the rest is NULL unless the game needs it. */

    /* The number of the deal that is being dealt, if moves change how many outcomes of chance a
       deal has. Every `draw` of one deal is then given the same generator. */
    int (*deal_number)(const State *);
    /* Makes a whole move as the house bot `random` does, if it does not take all actions alike. */
    void (*play_at_random)(State *, Rng *);
    /* Reads a move as `follow` does, and returns the legal action that is nearest to it. */
    int (*nearest_action)(const State *, Numbers *, bool *is_exact);
    /* A digest of the moves that all seats have seen in this deal, if `observe` leaves some out. */
    uint64_t (*history)(const State *);
} Rules;

/* Lists the action `first + n` for each bit `n`, and returns the new end of the list. */
static inline Action *list_actions(Action *list, uint64_t bits, int first) {
    for (; bits; bits = without_lowest(bits))
        *list++ = (Action)(first + lowest_bit(bits));
    return list;
}

static inline bool allows(const Rules *rules, const State *state, int action) {
    Action actions[MAX_ACTIONS];
    for (int index = rules->legal(state, actions); index--;)
        if (actions[index] == action)
            return true;
    return false;
}

/* Draws until a seat is to move, or the game is over. */
static inline void settle(const Rules *rules, State *state, Rng *rng) {
    while (state->actor == CHANCE)
        rules->draw(state, rng);
}

/* Settles chance so that each deal depends only on the game's seed and the number of the deal. */
static inline void settle_by_seed(const Rules *rules, State *state, uint64_t seed) {
    while (state->actor == CHANCE) {
        Rng rng = {mix_seed(seed, rules->deal_number ? rules->deal_number(state) : state->draws)};
        state->draws++;
        rules->draw(state, &rng);
    }
}

/* Takes a legal action, each as likely as any other. False if the move needs more. */
static inline bool step_at_random(const Rules *rules, State *state, Rng *rng) {
    Action actions[MAX_ACTIONS];
    return rules->step(state, actions[random_below(rng, rules->legal(state, actions))]);
}

static inline void play_random_move(const Rules *rules, State *state, Rng *rng) {
    if (rules->play_at_random)
        rules->play_at_random(state, rng);
    else
        while (!step_at_random(rules, state, rng)) {}
}
