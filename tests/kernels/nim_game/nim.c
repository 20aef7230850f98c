/* The kernel of Nim. Action n takes n + 1 stones. Nothing is hidden, and there is no chance. */
#include "parlour/kernel/export.h"
#include "parlour/kernel/strategy.h"

enum { STONES = 10, TAKES = 3 };

typedef struct {
    State base;
    int stones, winner;
} Nim;

static void start(State *state, Numbers *numbers) {
    int stones = take(numbers, 1, STONES), actor = take(numbers, 0, 1);
    *(Nim *)state = (Nim){{actor, 2, TAKES, 1}, stones, NOBODY};
}

static void follow(State *state, Numbers *numbers) { require(numbers, false); }
static void draw(State *state, Rng *rng) {}
static void redeal(State *state, int seat, DealCounts *counts, Rng *rng) {}
static double imagine(Thinker *thinker, State *state) { return 1; }

static int legal(const State *state, Action *actions) {
    int count = 0;
    for (; count < TAKES && count < ((const Nim *)state)->stones; count++)
        actions[count] = (Action)count;
    return count;
}

static bool step(State *state, int action) {
    Nim *nim = (Nim *)state;
    nim->stones -= action + 1;
    if (!nim->stones)
        nim->winner = state->actor;
    state->actor = nim->stones ? 1 - state->actor : OVER;
    return true;
}

static void observe(const State *state, int seat, float *out) {
    out[0] = (float)((const Nim *)state)->stones;
}

static double worth(const Thinker *thinker, const State *state, int seat, const Lesson *lesson) {
    int winner = ((const Nim *)state)->winner;
    return winner == NOBODY ? 0 : winner == seat ? 1 : -1;
}

static void scores(const State *state, double *out) {
    for (int seat = 0; seat < 2; seat++)
        out[seat] = worth(NULL, state, seat, NULL);
}

typedef struct {
    Head head;
    Row stones_left[STONES];
} Weights;

/* The network judges an action from one fact: the number of stones that it leaves. */
static void options(const Thinker *thinker, const State *state, Options *list) {
    const Weights *weights = (const Weights *)thinker->weights;
    int stones = ((const Nim *)state)->stones;
    for (int action = 0; action < TAKES && action < stones; action++) {
        Option *option = add_option(list, action, &weights->head);
        add_fact(&option->facts, &weights->stones_left[stones - action - 1]);
    }
}

static const Strategy strategy = {.weight_count = sizeof(Weights) / sizeof(float),
                                  .cost = 1,
                                  .breadth = TAKES,
                                  .trust = 1,
                                  .options = options,
                                  .imagine = imagine,
                                  .worth = worth};
static const Rules rules = {.state_size = sizeof(Nim),
                            .start = start,
                            .follow = follow,
                            .draw = draw,
                            .legal = legal,
                            .step = step,
                            .redeal = redeal,
                            .observe = observe,
                            .scores = scores,
                            .strategy = &strategy};

PyMODINIT_FUNC PyInit__kernel(void) { return export_rules(&rules); }
