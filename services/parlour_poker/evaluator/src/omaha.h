/* The value of a hand of Omaha: exactly two of its own cards, and three of the board's. */
#pragma once

#include "evaluate.h"

enum { LEAST_HOLE = 4, MOST_HOLE = 5, FLOP = 3, RIVER = 5 };

typedef struct {
    uint8_t place[DECK][DECK]; /* of two cards' ranks, in a row of `best` */
    /* The best that two ranks make with a whole board, as if suits did not count. A board's row is
       its own value as a hand without a flush. The 91 places are padded to whole cache lines. */
    _Alignas(64) uint16_t best[WORST + 1][96];
} OmahaTables;

extern OmahaTables omaha_tables;

/* Works them out from `tables`, in some milliseconds. */
void fill_omaha_tables(void);

/* The best that two ranks make with any three of the board's cards, as if suits did not count. */
unsigned best_with_three(uint32_t two, const uint8_t board[], int shown);
/* The best flush from the ranks that the hole and the board have in one suit. */
unsigned best_flush(unsigned hole, unsigned board);

INLINE unsigned better(unsigned one, unsigned other) { return one < other ? one : other; }

INLINE Hand sum_of(const uint8_t cards[], int count) {
    Hand sum = {0, 0};
    for (int i = 0; i < count; i++)
        sum = add(sum, tables.card[cards[i]]);
    return sum;
}

/* A flush needs two of a suit in the hole and three on the board, which set its count's top bit. */
INLINE unsigned or_flush(unsigned value, Hand hole, Hand board) {
    unsigned flush = ((hole.key >> 32) + 0x6666) & ((board.key >> 32) + 0x5555) & 0x8888;
    if (!RARELY(flush != 0))
        return value;
    int suit = lowest_bit(flush) / 4;
    return better(value, best_flush(in_suit(hole.cards, suit), in_suit(board.cards, suit)));
}

INLINE const uint16_t *row_of(Hand board) {
    return omaha_tables.best[rank_value(tables.by_size[5], (uint32_t)board.key)];
}

INLINE unsigned best_in_row(const uint16_t row[], const uint8_t hole[], int held) {
    unsigned best = WORST;
    for (int i = 1; i < held; i++)
        for (int j = 0; j < i; j++)
            best = better(best, row[omaha_tables.place[hole[i]][hole[j]]]);
    return best;
}

/* 0 if a card is unknown or repeated. */
INLINE unsigned checked_omaha(const uint8_t hole[], int held, const uint8_t board[], int shown) {
    Hand own = sum_of(hole, held), shared = sum_of(board, shown);
    uint64_t seen = 0;
    for (int i = 0; i < held; i++)
        seen |= tables.card[hole[i]].cards;
    for (int i = 0; i < shown; i++)
        seen |= tables.card[board[i]].cards;
    if (RARELY(seen != own.cards + shared.cards || seen >= NO_CARD))
        return 0;
    if (shown == RIVER)
        return or_flush(best_in_row(row_of(shared), hole, held), own, shared);
    unsigned best = WORST;
    for (int i = 1; i < held; i++)
        for (int j = 0; j < i; j++) {
            uint32_t two = (uint32_t)(tables.card[hole[i]].key + tables.card[hole[j]].key);
            best = better(best, best_with_three(two, board, shown));
        }
    return or_flush(best, own, shared);
}

/* Fills `values`, and returns the first bad row, or the number of rows if there is none. */
ptrdiff_t evaluate_omaha_batch(Batch holes, Batch boards, uint16_t *values);
