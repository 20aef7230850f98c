/* How the search plays Tarot. */
#include "contract_options.h"

typedef struct {
    CardWeights cards[ROLES][CARD_KINDS];
    ContractWeights contract;
} Weights;

static void options(const Thinker *thinker, const State *state, Options *options) {
    const Weights *weights = (const Weights *)thinker->weights;
    const Series *series = (const Series *)state;
    if (series->deal.step == PLAYING)
        card_options(weights->cards, series, options);
    else
        contract_options(&weights->contract, series, options);
}

static double worth(const Thinker *thinker, const State *state, int seat, float *slopes) {
    return ((const Series *)state)->half_totals[seat] / 2.0;
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .breadth = 6,
    .trust = 40,
    .options = options,
    .imagine = imagine,
    .worth = worth,
};
