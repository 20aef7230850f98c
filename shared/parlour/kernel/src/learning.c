#include "learning.h"

#include <string.h>

#include "parlour/kernel/policy.h"

/* One decision in STUDIED is studied, since those of one game share their luck. */
enum { STUDIED = 3 };
/* Every option counts for a little, so that one which is never played can recover. One that counts
   for less than `RARE` is played out only now and then, and counts for that much. */
static const float LEAST_COUNT = 0.005f, RARE = 0.03f;
static const float LAMBDA = 0.75f;

/* Least squares, in which an option counts about as often as it is played. */
static void study(Thinker *thinker, const State *state, State *scratch, const Options *options,
                  float *gradient) {
    float chances[MAX_OPTIONS], counts[MAX_OPTIONS], misses[MAX_OPTIONS] = {0}, total = 0, mean = 0;
    Rng luck = split_rng(&thinker->rng);
    option_chances(options, 0, chances);
    for (int index = 0; index < options->count; index++) {
        float count = chances[index] + LEAST_COUNT;
        counts[index] = count > RARE                                 ? count
                        : random_share(&thinker->rng) * RARE < count ? RARE
                                                                     : 0;
        if (!counts[index])
            continue;
        memcpy(scratch, state, thinker->rules->state_size);
        thinker->rules->step(scratch, options->list[index].action);
        double worth = play_on(thinker, scratch, state->actor, luck) + options->list[index].bonus;
        misses[index] = (float)worth / options->scale - options->list[index].merit;
        float share = chances[index] * counts[index] / count;
        mean += share * misses[index];
        total += share;
    }
    for (int index = 0; index < options->count && total; index++) {
        const Option *option = &options->list[index];
        for (int term = 0; term < option->term_count; term++)
            gradient[option->terms[term] - thinker->weights] +=
                counts[index] * (misses[index] - mean / total);
    }
}

void practise_choices(Thinker *thinker, State *state, State *scratch, float *gradient) {
    const Rules *rules = thinker->rules;
    Rng *rng = &thinker->rng;
    Options options;
    for (settle(rules, state, rng); state->actor != OVER; settle(rules, state, rng)) {
        list_options(thinker, state, &options);
        if (options.count > 1 && !random_below(rng, STUDIED))
            study(thinker, state, scratch, &options, gradient);
        rules->step(state, random_option(&options, 0, rng)->action);
    }
}

void practise_worth(Thinker *thinker, State *state, float *trace, float *gradient) {
    const Rules *rules = thinker->rules;
    const Strategy *strategy = rules->strategy;
    int seat = random_below(&thinker->rng, state->players);
    Options options;
    memset(trace, 0, strategy->weight_count * sizeof *trace);
    while (state->actor == CHANCE) {
        double before = strategy->worth(thinker, state, seat, trace);
        rules->draw(state, &thinker->rng);
        while (state->actor >= 0) {
            list_options(thinker, state, &options);
            rules->step(state, random_option(&options, 0, &thinker->rng)->action);
        }
        float surprise = (float)(strategy->worth(thinker, state, seat, NULL) - before);
        for (int index = 0; index < strategy->weight_count; index++) {
            gradient[index] += surprise * trace[index];
            trace[index] *= LAMBDA;
        }
    }
}
