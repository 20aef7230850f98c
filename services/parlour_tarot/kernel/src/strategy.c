/* How the search plays Tarot. */
#include "contract_options.h"
#include "scoring.h"

/* The points of smoothing for each trick that is left, beyond the last few. */
static const double SMOOTHING = 0.7;
enum { FORESEEN_TRICKS = 2 };

typedef struct {
    CardWeights cards[2];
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

/* Most of the noise in comparing two cards comes from the deals that one wins and the other just
   loses. So the prize is smoothed, the more so the less that the outcome can be foreseen. */
static double worth(const Thinker *thinker, const State *state, int seat, const Lesson *lesson) {
    const Series *series = (const Series *)state, *root = (const Series *)thinker->root;
    int tricks_left = root->hand_size - root->deal.tricks;
    double points = series->half_totals[seat] / 2.0;
    if (root->deal.step <= DECLARING || tricks_left <= FORESEEN_TRICKS)
        return points;
    return points + smoothing(series, seat, SMOOTHING * (tricks_left - FORESEEN_TRICKS));
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .cost = 2,
    .breadth = 6,
    .trust = 70,
    .options = options,
    .imagine = imagine,
    .worth = worth,
};
