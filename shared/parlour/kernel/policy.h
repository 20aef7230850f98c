/* Playing by the merits of the options alone, with no search. */
#pragma once

#include "strategy.h"

/* Whether there is a choice, and the network has a say in it. */
static inline bool is_predicted(const Options *options) {
    return options->count > 1 && options->list[options->count - 1].head;
}

VECTORISED static void predict_merits(Options *options) {
    Row shared = add_rows((Row){{0}}, &options->facts);
    for (Option *option = options->list; option < options->list + options->count; option++)
        if (option->head)
            option->merit = predict(option->head, &shared, &option->facts);
}

static inline void list_options(Thinker *thinker, const State *state, Options *options) {
    thinker->spent += thinker->rules->strategy->cost;
    options->count = options->facts.count = 0;
    options->scale = 1;
    thinker->rules->strategy->options(thinker, state, options);
    if (is_predicted(options))
        predict_merits(options);
}

static inline const Option *best_option(const Options *options) {
    const Option *best = options->list;
    for (int index = 1; index < options->count; index++)
        best = options->list[index].merit > best->merit ? &options->list[index] : best;
    return best;
}

/* If the game can look ahead, keeps only the best `count` options, with the merits that looking
   ahead finds. Their facts are lost. */
static inline void shorten(Thinker *thinker, const State *state, Options *options, int64_t count) {
    const Strategy *strategy = thinker->rules->strategy;
    if (!strategy->look_ahead || !is_predicted(options) || count < 2)
        return;
    Option *end = options->list + options->count;
    options->count = count < options->count ? (int)count : options->count;
    thinker->spent += options->count * strategy->cost;
    for (Option *kept = options->list; kept < options->list + options->count; kept++) {
        Option *best = kept;
        for (Option *option = kept; option < end; option++)
            best = option->merit > best->merit ? option : best;
        int action = best->action;
        best->action = kept->action;
        best->merit = kept->merit;
        kept->action = action;
        kept->merit = strategy->look_ahead(thinker, state, action);
    }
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

/* How likely the actor is to take an action. The options must rise: an action that is not among
   them counts as the nearest one below it. */
static inline double chance_of(Thinker *thinker, const State *state, int action, float whim) {
    Options options;
    float chances[MAX_OPTIONS];
    list_options(thinker, state, &options);
    option_chances(&options, whim, chances);
    int index = 0;
    while (index + 1 < options.count && options.list[index + 1].action <= action)
        index++;
    return chances[index];
}

/* Takes an action again, and returns how likely it was. The observer's own tell it nothing. */
static inline double retake(Thinker *thinker, State *state, int action, int observer, float whim) {
    double chance = state->actor == observer ? 1 : chance_of(thinker, state, action, whim);
    thinker->rules->step(state, action);
    return chance;
}

/* Every seat takes its best options, until chance is due or the game is over. */
static inline void play_to_chance(Thinker *thinker, State *state) {
    for (Options options; state->actor >= 0;) {
        list_options(thinker, state, &options);
        shorten(thinker, state, &options, thinker->rules->strategy->shortlist);
        thinker->rules->step(state, best_option(&options)->action);
    }
}

/* Plays as far as the horizon, and returns the seat's worth there. Playouts with the same number
   have the same luck. */
static inline double play_on(Thinker *thinker, State *state, int seat, uint64_t number) {
    const Rules *rules = thinker->rules;
    play_to_chance(thinker, state);
    for (int draw = 0; draw < rules->strategy->horizon && state->actor != OVER; draw++) {
        Rng luck = even_rng(number, draw);
        rules->draw(state, &luck);
        play_to_chance(thinker, state);
    }
    return rules->strategy->worth(thinker, state, seat, NULL);
}
