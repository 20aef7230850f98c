#include "search.h"

#include <math.h>
#include <string.h>

#include "parlour/kernel/policy.h"

/* Weak candidates are dropped ROUNDS times in a search, but only after FEWEST_DEALS deals. */
enum { ROUNDS = 8, FEWEST_DEALS = 16 };
/* A candidate stays only if its lead plus DOUBT standard errors is at least LEAST_GAIN points. */
static const double DOUBT = 2.5, LEAST_GAIN = 0.01;
/* A deal is always played out if it is LIKELY times as likely as the average, and counts as
   several if it is likelier still. A less likely one is played out only in proportion. */
static const double LIKELY = 1.5, MOST_WEIGHT = 3;
/* The least that `value_actions` puts a move behind the one to play, which must stand alone. */
static const float LEAST_LAG = 1e-6f;

/* Sums for the weighted mean of a sample, and for its error. */
typedef struct {
    double weight, total;
    double squared_weight, moment, second_moment; /* the last two are by the squared weights */
} Sample;

static void add_value(Sample *sample, double value, double weight) {
    sample->weight += weight;
    sample->total += weight * value;
    sample->squared_weight += weight * weight;
    sample->moment += weight * weight * value;
    sample->second_moment += weight * weight * value * value;
}

static double mean_of(const Sample *sample) {
    return sample->weight ? sample->total / sample->weight : 0;
}

/* How many values of equal weight it is as good as. */
static double size_of(const Sample *sample) {
    return sample->weight ? sample->weight * sample->weight / sample->squared_weight : 0;
}

static double error_of(const Sample *sample) {
    double mean = mean_of(sample), size = size_of(sample);
    if (size < 2)
        return INFINITY;
    double squares =
        sample->second_moment - 2 * mean * sample->moment + mean * mean * sample->squared_weight;
    return sqrt((squares > 0 ? squares : 0) * size / (size - 1)) / sample->weight;
}

typedef struct {
    Thinker *thinker;
    Candidates candidates;
    uint64_t live, next_playout;
    Sample values[MAX_CANDIDATES];
    Sample leads[MAX_CANDIDATES][MAX_CANDIDATES]; /* of one over another, while both were live */
} Search;

/* How much of a judgement rests on the playouts, and not on the merits. */
static double reliance(const Search *search, const Sample *sample) {
    return size_of(sample) / (size_of(sample) + search->thinker->rules->strategy->trust);
}

static double judged_lead(const Search *search, int one, int other) {
    const Move *moves = search->candidates.moves;
    const Sample *lead = &search->leads[one][other];
    double share = reliance(search, lead);
    double found = mean_of(lead) + moves[one].bonus - moves[other].bonus;
    return share * found + (1 - share) * (moves[other].regret - moves[one].regret);
}

static int leader_of(const Search *search) {
    int leader = lowest_bit(search->live);
    FOR_EACH_BIT(index, search->live)
        leader = judged_lead(search, index, leader) > 0 ? index : leader;
    return leader;
}

/* Whether the playouts clearly favour one move, whatever the merits say. More of them would then
   outweigh the merits. */
static bool is_clearly_ahead(const Search *search, int one, int other) {
    const Move *moves = search->candidates.moves;
    const Sample *lead = &search->leads[one][other];
    return mean_of(lead) + moves[one].bonus - moves[other].bonus - DOUBT * error_of(lead) >
           LEAST_GAIN;
}

static void drop_laggards(Search *search) {
    int leader = leader_of(search);
    FOR_EACH_BIT(index, search->live ^ bit(leader)) {
        const Sample *lead = &search->leads[index][leader];
        double doubt = DOUBT * reliance(search, lead) * error_of(lead);
        if (index != search->candidates.kept && size_of(lead) >= FEWEST_DEALS &&
            judged_lead(search, index, leader) + doubt < LEAST_GAIN &&
            !is_clearly_ahead(search, index, leader))
            search->live ^= bit(index);
    }
}

static void try_candidates(Search *search, const State *deal, State *scratch, double weight) {
    Thinker *thinker = search->thinker;
    uint64_t luck = search->next_playout++;
    double values[MAX_CANDIDATES];
    FOR_EACH_BIT(index, search->live) {
        const Move *move = &search->candidates.moves[index];
        memcpy(scratch, deal, thinker->rules->state_size);
        for (int at = 0; at < move->count; at++)
            thinker->rules->step(scratch, move->actions[at]);
        thinker->spent += move->count;
        values[index] = play_on(thinker, scratch, deal->actor, luck);
    }
    FOR_EACH_BIT(one, search->live) {
        add_value(&search->values[one], values[one], weight);
        FOR_EACH_BIT(other, search->live)
            add_value(&search->leads[one][other], values[one] - values[other], weight);
    }
}

static int list_estimates(const Search *search, Estimate *estimates) {
    int leader = leader_of(search), count = 1;
    double value = mean_of(&search->values[leader]);
    estimates[0] = (Estimate){search->candidates.moves[leader], value, 0};
    FOR_EACH_BIT(index, (bit(search->candidates.count) - 1) ^ bit(leader)) {
        const Sample *lead = &search->leads[index][leader];
        estimates[count++] =
            (Estimate){search->candidates.moves[index], value + mean_of(lead), error_of(lead)};
    }
    return count;
}

static void run_search(Search *search, const State *state, int64_t budget, const Move *wanted,
                       void *room) {
    Thinker *thinker = search->thinker;
    State *deal = room, *scratch = (State *)((char *)room + thinker->rules->state_size);
    thinker->root = state;
    list_candidates(thinker, state, scratch, wanted, budget, &search->candidates);
    search->live = bit(search->candidates.count) - 1;
    search->next_playout = random_bits(&thinker->rng);
    double deals = 0, likelihoods = 0;
    for (int round = 1; round <= ROUNDS && without_lowest(search->live); round++) {
        while (thinker->spent < budget * round / ROUNDS) {
            memcpy(deal, state, thinker->rules->state_size);
            double likelihood = thinker->rules->strategy->imagine(thinker, deal);
            likelihoods += likelihood;
            double weight = likelihood * ++deals / (LIKELY * likelihoods);
            if (weight > random_share(&thinker->rng))
                try_candidates(search, deal, scratch,
                               weight < 1             ? 1
                               : weight < MOST_WEIGHT ? weight
                                                      : MOST_WEIGHT);
        }
        drop_laggards(search);
    }
}

int appraise(Thinker *thinker, const State *state, int64_t budget, const Move *wanted, void *room,
             Estimate *estimates) {
    Search search = {.thinker = thinker};
    run_search(&search, state, budget, wanted, room);
    return list_estimates(&search, estimates);
}

static void play_searched_move(Thinker *thinker, State *state, int64_t budget, void *room) {
    Estimate estimates[MAX_CANDIDATES];
    appraise(thinker, state, budget, &(Move){0}, room, estimates);
    for (int at = 0; at < estimates->move.count; at++)
        thinker->rules->step(state, estimates->move.actions[at]);
}

void play_best_move(Thinker *thinker, State *state, int64_t budget, void *room) {
    /* Listing the options spends a budget of 1, so the best of them is the move, if it is whole. */
    if (budget == 1) {
        Options options;
        list_options(thinker, state, &options);
        memcpy(room, state, thinker->rules->state_size);
        if (thinker->rules->step(state, best_option(&options)->action))
            return;
        memcpy(state, room, thinker->rules->state_size);
    }
    play_searched_move(thinker, state, budget, room);
}

void value_actions(Thinker *thinker, const State *state, int64_t budget, void *room,
                   float *values) {
    for (int action = 0; action < state->actions; action++)
        values[action] = -INFINITY;
    if (state->actor < 0)
        return;
    Search search = {.thinker = thinker};
    run_search(&search, state, budget, &(Move){0}, room);
    int leader = leader_of(&search);
    /* Any card of a discard may be chosen first, so it is worth the best move that has it. */
    for (int index = 0; index < search.candidates.count; index++) {
        const Move *move = &search.candidates.moves[index];
        float lead = (float)judged_lead(&search, index, leader);
        float value = lead < -LEAST_LAG ? lead : -LEAST_LAG;
        for (const Action *action = move->actions; action < move->actions + move->count; action++)
            if (value > values[*action] && allows(thinker->rules, state, *action))
                values[*action] = value;
    }
    values[search.candidates.moves[leader].actions[0]] = 0;
    /* An option that was not tried is judged by its merit, as a move with no playouts is. */
    Options options;
    list_options(thinker, state, &options);
    float best = best_option(&options)->merit;
    for (const Option *option = options.list; option < options.list + options.count; option++)
        if (values[option->action] == -INFINITY)
            values[option->action] = (option->merit - best) * options.scale - LEAST_LAG;
}
