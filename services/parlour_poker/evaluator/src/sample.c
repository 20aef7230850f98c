/* Random deals. Each player draws from what the earlier ones have left of the range, and the deal
   is weighted by how much that was. This is as fair as dealing again after every clash of cards,
   and does not stall when ranges overlap. */
#include "equity.h"
#include "parlour/kernel/random.h"

enum { TRIES = 32 };

typedef struct {
    uint32_t total, heaviest, holding[DECK];
} Summary;

INLINE uint32_t below(uint32_t limit, Rng *rng) {
#ifdef __SIZEOF_INT128__
    return (unsigned __int128)random_bits(rng) * limit >> 64;
#else
    uint64_t bits = random_bits(rng);
    return ((bits >> 32) * limit + ((bits & UINT32_MAX) * limit >> 32)) >> 32;
#endif
}

static Summary summarise(const Range *range) {
    Summary summary = {0};
    for (const Combo *combo = range->combos; combo < range->combos + range->count; combo++) {
        summary.total += combo->weight;
        summary.holding[combo->first] += combo->weight;
        summary.holding[combo->second] += combo->weight;
        if (combo->weight > summary.heaviest)
            summary.heaviest = combo->weight;
    }
    return summary;
}

INLINE uint32_t weight_left(const Range *range, const Summary *summary, const uint8_t dealt[],
                            int count) {
    uint32_t left = summary->total;
    for (int i = 0; i < count; i++) {
        left -= summary->holding[dealt[i]];
        for (int j = 0; j < i; j++)
            left += range->weight[dealt[i]][dealt[j]];
    }
    return left;
}

/* A few blind tries nearly always succeed. Counting through the range always does. */
INLINE Combo draw_combo(const Range *range, uint32_t heaviest, uint32_t left, uint64_t taken,
                        Rng *rng) {
    for (int i = 0; i < TRIES; i++) {
        Combo combo = range->combos[below(range->count, rng)];
        if (!(hole_cards(combo).cards & taken) &&
            (combo.weight == heaviest || below(heaviest, rng) < combo.weight))
            return combo;
    }
    const Combo *combo = range->combos;
    for (int64_t place = below(left, rng);; combo++)
        if (!(hole_cards(*combo).cards & taken) && (place -= combo->weight) < 0)
            return *combo;
}

/* Returns the deal's weight, which is 0 if a player was left with no combo. */
INLINE double deal_holes(const Spot *spot, const Summary summaries[], Hand holes[],
                         uint64_t *taken, Rng *rng) {
    uint8_t dealt[2 * MAX_PLAYERS];
    double weight = 1;
    for (int p = 0; p < spot->players; p++) {
        uint32_t left = weight_left(&spot->ranges[p], &summaries[p], dealt, 2 * p);
        if (!left)
            return 0;
        Combo combo = draw_combo(&spot->ranges[p], summaries[p].heaviest, left, *taken, rng);
        dealt[2 * p] = combo.first;
        dealt[2 * p + 1] = combo.second;
        holes[p] = hole_cards(combo);
        *taken |= holes[p].cards;
        weight *= left;
    }
    return weight;
}

INLINE Hand complete_board(const Spot *spot, uint64_t taken, Rng *rng) {
    Hand board = spot->board;
    for (int i = 0; i < spot->to_come; i++) {
        Hand card;
        do
            card = tables.card[below(DECK, rng)];
        while (card.cards & taken);
        taken |= card.cards;
        board = add(board, card);
    }
    return board;
}

void sample_deals(const Spot *spot, uint64_t seed, int samples, double outcomes[],
                  double squares[]) {
    Rng rng = {seed};
    Summary summaries[MAX_PLAYERS];
    for (int p = 0; p < spot->players; p++)
        summaries[p] = summarise(&spot->ranges[p]);
    while (samples-- > 0) {
        Hand holes[MAX_PLAYERS];
        uint64_t taken = spot->taken;
        double weight = deal_holes(spot, summaries, holes, &taken, &rng);
        if (!weight)
            continue;
        Hand board = complete_board(spot, taken, &rng);
        unsigned values[MAX_PLAYERS] = {0};
        for (int p = 0; p < spot->players; p++)
            values[p] = hand_value(add(board, holes[p]), 7);
        unsigned bits = winners(values, spot->players);
        outcomes[bits] += weight;
        squares[bits] += weight * weight;
    }
}
