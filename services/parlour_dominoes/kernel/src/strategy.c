/* How the search plays Guillotine and Dominoes. */
#include "domino_options.h"
#include "parlour/kernel/policy.h"
#include "trick_options.h"

/* The points that a unit of merit stands for. */
static const float CARD_SCALE = 0.5f, CONTRACT_SCALE = 2;
/* The share of the others' moves that are taken to have no reason. */
static const float WHIM = 0.3f;
/* Dealing takes as long as this many actions. */
enum { DEALING = 12, CONTRACT_SETS = 1 << CONTRACTS };

typedef struct {
    DominoWeights dominoes;
    TrickWeights tricks[CONTRACTS][PLAYS];
    float contract_by_suit[CONTRACTS][KINDS][1 << HAND];
    float contract_by_used[CONTRACTS][CONTRACT_SETS];
    float deals_to_come[2][CONTRACT_SETS]; /* by the contracts used: another's, and one's own */
} Weights;

static void contract_options(const Weights *weights, const Series *series, Options *options) {
    unsigned used = series->used[series->state.actor];
    Cards hand = series->deal.hands[series->state.actor];
    FOR_EACH_BIT(contract, (CONTRACT_SETS - 1) & ~used) {
        Option *option = add_option(options, FIRST_CONTRACT + contract);
        add_term(option, &weights->contract_by_used[contract][used]);
        for (int suit = 0; suit < DECK / HAND; suit++) {
            int held = hand >> HAND * suit & 0xff;
            add_term(option, &weights->contract_by_suit[contract][capped(suit - 1, KINDS)][held]);
        }
    }
}

static void options(const Thinker *thinker, const State *state, Options *options) {
    const Weights *weights = (const Weights *)thinker->weights;
    const Series *series = (const Series *)state;
    int contract = series->deal.contract;
    options->scale = contract == NO_CONTRACT ? CONTRACT_SCALE : CARD_SCALE;
    if (contract == NO_CONTRACT)
        contract_options(weights, series, options);
    else if (contract == DOMINOES)
        domino_options(&weights->dominoes, series, options);
    else
        trick_options(weights->tricks[contract], series, options);
}

/* Plays the deal again from its start. Passes were forced, or ended a run, and are not weighed. */
static double likelihood(Thinker *thinker, const Series *series) {
    const Deal *deal = &series->deal;
    int observer = series->state.actor;
    Series past = *series;
    past.deal = (Deal){.contract = series->dominoes_only ? DOMINOES : NO_CONTRACT};
    for (int seat = 0; seat < PLAYERS; seat++)
        past.deal.hands[seat] = deal->hands[seat] | deal->played[seat];
    past.state.actor = dealer(series);
    double chance = 1;
    if (past.deal.contract != deal->contract) {
        past.used[past.state.actor] ^= 1u << deal->contract;
        chance = retake(thinker, &past.state, FIRST_CONTRACT + deal->contract, observer, WHIM);
    }
    for (int index = 0; index < deal->cards_played; index++) {
        while (!has_bit(past.deal.hands[past.state.actor], deal->order[index]))
            play_domino(&past, PASS);
        chance *= retake(thinker, &past.state, deal->order[index], observer, WHIM);
    }
    return chance;
}

static double imagine(Thinker *thinker, State *state) {
    thinker->rules->redeal(state, state->actor, thinker->deal_counts, &thinker->rng);
    thinker->spent += DEALING;
    return likelihood(thinker, (const Series *)state);
}

/* A contract that is picked now cannot be picked for a later hand, which might suit it better. */
static double worth(const Thinker *thinker, const State *state, int seat, float *slopes) {
    const Weights *weights = (const Weights *)thinker->weights;
    const Series *series = (const Series *)state;
    double points = -series->totals[seat];
    for (int each = 0; each < PLAYERS && !series->dominoes_only; each++)
        if (series->used[each] != CONTRACT_SETS - 1)
            points += weigh(thinker, &weights->deals_to_come[each == seat][series->used[each]],
                            CONTRACT_SCALE, slopes);
    return points;
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .breadth = 6,
    .trust = 30,
    .options = options,
    .imagine = imagine,
    .worth = worth,
};
