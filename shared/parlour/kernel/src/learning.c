#include "learning.h"

#include <string.h>

#include "parlour/kernel/policy.h"

/* One decision in STUDIED is studied, since those of one game share their luck. */
enum { STUDIED = 3 };
/* Every option counts for a little, so that one which is never played can recover. One that counts
   for less than `RARE` is played out only now and then, and counts for that much. */
static const float LEAST_COUNT = 0.005f, RARE = 0.03f;
static const float LAMBDA = 0.75f;

/* The merit that an option turns out to have, apart from an amount that all the options share. */
static float found_merit(Thinker *thinker, const State *state, State *scratch, const Option *option,
                         float scale, uint64_t playout) {
    const Rules *rules = thinker->rules;
    if (rules->strategy->look_ahead)
        return rules->strategy->look_ahead(thinker, state, option->action);
    memcpy(scratch, state, rules->state_size);
    rules->step(scratch, option->action);
    return (float)(play_on(thinker, scratch, state->actor, playout) + option->bonus) / scale;
}

/* Least squares, in which an option counts about as often as it is played. */
VECTORISED static void study(Thinker *thinker, const State *state, State *scratch,
                             const Options *options, const Gradient *gradient) {
    float counts[MAX_OPTIONS], misses[MAX_OPTIONS], total = 0, sum = 0;
    uint64_t playout = random_bits(&thinker->rng);
    option_chances(options, 0, counts);
    for (int index = 0; index < options->count; index++) {
        const Option *option = &options->list[index];
        counts[index] += LEAST_COUNT;
        if (counts[index] < RARE)
            counts[index] = random_share(&thinker->rng) * RARE < counts[index] ? RARE : 0;
        if (!counts[index])
            continue;
        misses[index] =
            found_merit(thinker, state, scratch, option, options->scale, playout) - option->merit;
        sum += counts[index] * misses[index];
        total += counts[index];
    }
    for (int index = 0; index < options->count; index++) {
        const Option *option = &options->list[index];
        if (option->head && counts[index])
            learn(gradient, option->head, &options->facts, &option->facts,
                  counts[index] * (misses[index] - sum / total));
    }
}

void practise_choices(Thinker *thinker, State *state, void *room, float *gradient) {
    const Rules *rules = thinker->rules;
    Rng *rng = &thinker->rng;
    Options options;
    thinker->root = state;
    for (settle(rules, state, rng); state->actor != OVER; settle(rules, state, rng)) {
        list_options(thinker, state, &options);
        if (is_predicted(&options) && !random_below(rng, STUDIED))
            study(thinker, state, room, &options, &(Gradient){thinker->weights, gradient});
        shorten(thinker, state, &options, rules->strategy->shortlist);
        rules->step(state, random_option(&options, 0, rng)->action);
    }
}

void practise_worth(Thinker *thinker, State *state, void *room, float *gradient) {
    const Rules *rules = thinker->rules;
    const Strategy *strategy = rules->strategy;
    int seat = random_below(&thinker->rng, state->players), count = 0;
    const State *earlier[REMEMBERED];
    Lesson lessons[REMEMBERED];
    thinker->root = state;
    for (double worth = strategy->worth(thinker, state, seat, NULL); state->actor == CHANCE;
         count++) {
        int slot = count % REMEMBERED;
        if (count >= REMEMBERED)
            strategy->worth(thinker, earlier[slot], seat, &lessons[slot]);
        earlier[slot] = memcpy((char *)room + slot * rules->state_size, state, rules->state_size);
        lessons[slot] = (Lesson){{thinker->weights, gradient}, 0};
        rules->draw(state, &thinker->rng);
        play_to_chance(thinker, state);
        double before = worth;
        worth = strategy->worth(thinker, state, seat, NULL);
        float surprise = (float)(worth - before);
        for (int age = 0; age < REMEMBERED && age <= count; age++, surprise *= LAMBDA)
            lessons[(count - age) % REMEMBERED].error += surprise;
    }
    for (int slot = 0; slot < REMEMBERED && slot < count; slot++)
        strategy->worth(thinker, earlier[slot], seat, &lessons[slot]);
}
