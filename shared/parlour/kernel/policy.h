/* Playing by the merits of the options alone, with no search. */
#pragma once

#include "strategy.h"

static inline void list_options(Thinker *thinker, const State *state, Options *options) {
    thinker->spent++;
    options->count = 0;
    options->scale = 1;
    thinker->rules->strategy->options(thinker, state, options);
}

static inline const Option *best_option(const Options *options) {
    const Option *best = options->list;
    for (int index = 1; index < options->count; index++)
        best = options->list[index].merit > best->merit ? &options->list[index] : best;
    return best;
}

/* About e to a power that is not positive. The library's would differ between platforms. */
static inline float decay(float power) {
    float root = power > -30 ? 1 + power / 64 : 0;
    for (int squarings = 0; squarings < 6; squarings++)
        root *= root;
    return root;
}

/* How often a player takes each option, who takes any at all in a share of the moves. */
static inline void option_chances(const Options *options, float whim, float *chances) {
    float best = best_option(options)->merit, total = 0;
    for (int index = 0; index < options->count; index++)
        total += chances[index] = decay(options->list[index].merit - best);
    for (int index = 0; index < options->count; index++)
        chances[index] = (1 - whim) * chances[index] / total + whim / options->count;
}

static inline const Option *random_option(const Options *options, float whim, Rng *rng) {
    float chances[MAX_OPTIONS], left = (float)random_share(rng);
    option_chances(options, whim, chances);
    int index = 0;
    while (index + 1 < options->count && (left -= chances[index]) >= 0)
        index++;
    return &options->list[index];
}

/* Takes an action again, and returns how likely it was. The observer's own tell it nothing. The
   options must rise: an action that is not among them counts as the nearest one below it. */
static inline double retake(Thinker *thinker, State *state, int action, int observer, float whim) {
    float chances[MAX_OPTIONS] = {1};
    int index = 0;
    if (state->actor != observer) {
        Options options;
        list_options(thinker, state, &options);
        option_chances(&options, whim, chances);
        while (index + 1 < options.count && options.list[index + 1].action <= action)
            index++;
    }
    thinker->rules->step(state, action);
    return chances[index];
}

/* Every seat takes its best options, as far as the horizon. Returns the seat's worth there. */
static inline double play_on(Thinker *thinker, State *state, int seat, Rng luck) {
    const Rules *rules = thinker->rules;
    Options options;
    for (int draws = rules->strategy->horizon;; rules->draw(state, &luck)) {
        while (state->actor >= 0) {
            list_options(thinker, state, &options);
            rules->step(state, best_option(&options)->action);
        }
        if (state->actor == OVER || !draws--)
            return rules->strategy->worth(thinker, state, seat, NULL);
    }
}
