/* Two ranges, board by board. Each combo is valued once and the ranges are sorted, so that one
   pass tells how much of the second range beats or ties each combo of the first. */
#include "equity.h"

typedef struct {
    uint8_t first, second;
    uint16_t value;
    uint32_t weight;
} Valued;

/* The weight of some combos, and of those among them that hold each card. */
typedef struct {
    uint32_t total, holding[DECK];
} Mass;

INLINE void include(Mass *mass, Valued combo) {
    mass->total += combo.weight;
    mass->holding[combo.first] += combo.weight;
    mass->holding[combo.second] += combo.weight;
}

/* The weight that shares no card with `combo`. `twin` is that of its very cards in the mass. */
INLINE uint32_t beside(const Mass *mass, Valued combo, uint32_t twin) {
    return mass->total + twin - mass->holding[combo.first] - mass->holding[combo.second];
}

INLINE void sort_by_digit(const Valued from[], Valued to[], int count, int shift) {
    uint16_t places[128] = {0};
    for (int i = 0; i < count; i++)
        places[from[i].value >> shift & 127]++;
    for (int digit = 0, sum = 0; digit < 128; digit++) {
        sum += places[digit];
        places[digit] = sum - places[digit];
    }
    for (int i = 0; i < count; i++)
        to[places[from[i].value >> shift & 127]++] = from[i];
}

/* The combos that the board leaves possible, the best first, and then one that none ties. */
static int rank_range(const Range *range, Hand board, Valued ranked[COMBOS + 1]) {
    Valued spare[COMBOS];
    int count = 0;
    for (int i = 0; i < range->count; i++) {
        Combo combo = range->combos[i];
        Hand hole = hole_cards(combo);
        if (!(hole.cards & board.cards))
            ranked[count++] =
                (Valued){combo.first, combo.second, hand_value(add(board, hole), 7), combo.weight};
    }
    sort_by_digit(ranked, spare, count, 0);
    sort_by_digit(spare, ranked, count, 7);
    ranked[count] = (Valued){.value = WORST + 1};
    return count;
}

static void judge_board(const Spot *spot, Hand board, double outcomes[]) {
    Valued ours[COMBOS + 1], theirs[COMBOS + 1];
    int our_count = rank_range(&spot->ranges[0], board, ours);
    int their_count = rank_range(&spot->ranges[1], board, theirs);
    Mass all = {0}, better = {0}, as_good = {0};
    for (int i = 0; i < their_count; i++)
        include(&all, theirs[i]);
    const Valued *next_better = theirs, *next_as_good = theirs;
    uint64_t met = 0, lost = 0, not_won = 0;
    for (int i = 0; i < our_count; i++) {
        Valued combo = ours[i];
        while (next_better->value < combo.value)
            include(&better, *next_better++);
        while (next_as_good->value <= combo.value)
            include(&as_good, *next_as_good++);
        uint32_t twin = spot->ranges[1].weight[combo.first][combo.second];
        met += (uint64_t)combo.weight * beside(&all, combo, twin);
        lost += (uint64_t)combo.weight * beside(&better, combo, 0);
        not_won += (uint64_t)combo.weight * beside(&as_good, combo, twin);
    }
    outcomes[1] += met - not_won;
    outcomes[2] += lost;
    outcomes[3] += not_won - lost;
}

static void deal_board(const Spot *spot, Hand board, int to_come, int lowest, Part part,
                       int *found, double outcomes[]) {
    if (!to_come) {
        if ((*found)++ % part.count == part.index)
            judge_board(spot, board, outcomes);
        return;
    }
    for (int card = lowest; card < DECK; card++)
        if (!(tables.card[card].cards & spot->taken))
            deal_board(spot, add(board, tables.card[card]), to_come - 1, card + 1, part, found,
                       outcomes);
}

void sweep_boards(const Spot *spot, Part part, double outcomes[]) {
    deal_board(spot, spot->board, spot->to_come, 0, part, &(int){0}, outcomes);
}
