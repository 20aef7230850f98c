/* The value of a hand, from the tables that tables.py describes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "parlour/kernel/bits.h"

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#define RARELY(condition) __builtin_expect(condition, 0)
#else
#define INLINE static __forceinline
#define RARELY(condition) (condition)
#endif

enum { RANKS = 13, SUITS = 4, DECK = 52, WORST = 7462, SUIT_MASK = (1 << RANKS) - 1 };

/* Hands add up field by field. */
typedef struct {
    uint64_t key;   /* the ranks' keys in the low 32 bits, then four bits of count for each suit */
    uint64_t cards; /* 16 bits for each suit, with a bit for each rank */
} Hand;

typedef struct {
    const uint16_t *starts, *values;
} RankTable;

typedef struct {
    Hand card[256]; /* any byte may be looked up: one that is no card holds NO_CARD */
    const uint16_t *flushes;
    RankTable by_size[8];
} Tables;

extern Tables tables;

#define NO_CARD (UINT64_C(1) << 63)
/* The suits' counts start at 3, so that a fifth card sets the top bit of its count. */
#define NO_HAND ((Hand){UINT64_C(0x3333) << 32, 0})

INLINE Hand add(Hand hand, Hand more) {
    return (Hand){hand.key + more.key, hand.cards + more.cards};
}

INLINE unsigned in_suit(uint64_t cards, int suit) { return cards >> 16 * suit & SUIT_MASK; }

/* The key's upper half is the row. The cast drops it, and leaves the column. */
INLINE unsigned rank_value(RankTable table, uint32_t key) {
    return table.values[(uint16_t)(table.starts[key >> 16] + key)];
}

/* The value of a hand that is NO_HAND plus `size` different cards. */
INLINE unsigned hand_value(Hand hand, int size) {
    unsigned flush = hand.key >> 32 & 0x8888;
    if (RARELY(flush != 0))
        return tables.flushes[in_suit(hand.cards, lowest_bit(flush) / 4)];
    return rank_value(tables.by_size[size], (uint32_t)hand.key);
}

/* 0 if a card is unknown or repeated. The cards are `step` bytes apart. */
INLINE unsigned checked_value(const uint8_t *cards, ptrdiff_t step, int size) {
    Hand hand = NO_HAND;
    uint64_t seen = 0;
    for (int i = 0; i < size; i++) {
        Hand card = tables.card[cards[i * step]];
        hand = add(hand, card);
        seen |= card.cards;
    }
    return seen == hand.cards && seen < NO_CARD ? hand_value(hand, size) : 0;
}

typedef struct {
    const uint8_t *cards;
    ptrdiff_t rows, row_step, card_step;
    int size;
} Batch;

/* Takes what `generate` in tables.py gives. */
enum { TABLE_COUNT = 9 };
void adopt_tables(const uint16_t *parts[TABLE_COUNT]);

/* In avx2.c. Evaluates the leading rows of a contiguous batch, and returns how many. It leaves the
   last few, and stops some way ahead of a bad one. */
ptrdiff_t evaluate_with_avx2(Batch batch, uint16_t *values);
bool has_avx2(void);

/* In batch.c. Fills `values`, and returns the first bad row, or `rows` if there is none. */
ptrdiff_t evaluate_batch(Batch batch, uint16_t *values, bool with_avx2);
