/* How the search plays Guillotine and Dominoes. */
#include "domino_options.h"
#include "parlour/kernel/policy.h"
#include "trick_options.h"

/* The points that a unit of merit stands for. */
static const float CARD_SCALE = 0.5f, CONTRACT_SCALE = 2;
/* And those that a unit of `deals_to_come` does. */
static const float FUTURE_SCALE = 16;
/* The share of the others' moves that are taken to have no reason. */
static const float WHIM = 0.3f;
/* What a dealing costs of the budget. */
enum { DEALING = 12, CONTRACT_SETS = 1 << CONTRACTS };

/* The facts from which the network judges the dealer's choice. */
typedef struct {
    Head heads[CONTRACTS];
    Row used[CONTRACT_SETS];
    Row suits[1 << HAND], lengths[KINDS][HAND + 1], cards[KINDS][HAND];
} ContractWeights;

typedef struct {
    DominoWeights dominoes;
    TrickWeights tricks[CONTRACTS];
    ContractWeights contracts;
    float deals_to_come[2][CONTRACT_SETS]; /* by the contracts used: another's, and one's own */
} Weights;

static void contract_options(const ContractWeights *weights, const Series *series,
                             Options *options) {
    unsigned used = series->used[series->state.actor];
    Cards hand = series->deal.hands[series->state.actor];
    add_fact(&options->facts, &weights->used[used]);
    for (int suit = 0; suit < DECK / HAND; suit++) {
        int held = hand >> HAND * suit & 0xff, kind = capped(suit - 1, KINDS);
        add_fact(&options->facts, &weights->suits[held]);
        add_fact(&options->facts, &weights->lengths[kind][count_bits(held)]);
        FOR_EACH_BIT(rank, held)
            add_fact(&options->facts, &weights->cards[kind][rank]);
    }
    FOR_EACH_BIT(contract, (CONTRACT_SETS - 1) & ~used)
        add_option(options, FIRST_CONTRACT + contract, &weights->heads[contract]);
}

static void options(const Thinker *thinker, const State *state, Options *options) {
    const Weights *weights = (const Weights *)thinker->weights;
    const Series *series = (const Series *)state;
    int contract = series->deal.contract;
    options->scale = contract == NO_CONTRACT ? CONTRACT_SCALE : CARD_SCALE;
    if (contract == NO_CONTRACT)
        contract_options(&weights->contracts, series, options);
    else if (contract == DOMINOES)
        domino_options(&weights->dominoes, series, options);
    else
        trick_options(&weights->tricks[contract], series, options);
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
static double worth(const Thinker *thinker, const State *state, int seat, const Lesson *lesson) {
    const Weights *weights = (const Weights *)thinker->weights;
    const Series *series = (const Series *)state;
    double points = -series->totals[seat];
    for (int each = 0; each < PLAYERS && !series->dominoes_only; each++)
        if (series->used[each] != CONTRACT_SETS - 1)
            points += weigh(&weights->deals_to_come[each == seat][series->used[each]], FUTURE_SCALE,
                            lesson);
    return points;
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .cost = 4,
    .breadth = 6,
    .trust = 30,
    .options = options,
    .imagine = imagine,
    .worth = worth,
};
