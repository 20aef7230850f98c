/* Sets of the 78 cards, which are numbered as in cards.py. */
#pragma once

#include "parlour/kernel/bits.h"

enum { RANKS = 14, TRUMP_RANKS = 21, PETIT = 4 * RANKS, EXCUSE = PETIT + TRUMP_RANKS, DECK };
enum { TRUMPS = 4, NO_SUIT, NO_CARD = -1 };

typedef struct {
    uint64_t plain, trumps; /* the Excuse is the bit above the trumps */
} Cards;

#define ALL_PLAIN ((UINT64_C(1) << PETIT) - 1)
#define ONE_OF_EACH_SUIT (ALL_PLAIN / ((1 << RANKS) - 1))
#define JACKS (ONE_OF_EACH_SUIT << 10)
#define KNIGHTS (ONE_OF_EACH_SUIT << 11)
#define QUEENS (ONE_OF_EACH_SUIT << 12)
#define KINGS (ONE_OF_EACH_SUIT << 13)
#define FREELY_DISCARDED (ALL_PLAIN & ~KINGS)

#define PETIT_BIT UINT64_C(1)
#define EXCUSE_BIT (UINT64_C(1) << TRUMP_RANKS)
#define ALL_TRUMPS (EXCUSE_BIT - 1)
#define OUDLERS (PETIT_BIT | EXCUSE_BIT >> 1 | EXCUSE_BIT)
#define NO_CARDS ((Cards){0, 0})

static inline int suit_of(int card) {
    return card < PETIT ? card / RANKS : card < EXCUSE ? TRUMPS : NO_SUIT;
}

/* Nothing for trumps, or for NO_SUIT. */
static inline uint64_t plain_suit(int suit) {
    return suit < TRUMPS ? (bit(RANKS) - 1) << RANKS * suit : 0;
}

static inline Cards only(int card) {
    uint64_t is_plain = card < PETIT;
    return (Cards){is_plain << (card & 63), (is_plain ^ 1) << ((card - PETIT) & 63)};
}

static inline Cards join(Cards one, Cards other) {
    return (Cards){one.plain | other.plain, one.trumps | other.trumps};
}

static inline Cards without(Cards cards, Cards taken) {
    return (Cards){cards.plain & ~taken.plain, cards.trumps & ~taken.trumps};
}

static inline bool holds(Cards cards, int card) {
    return card < PETIT ? has_bit(cards.plain, card) : has_bit(cards.trumps, card - PETIT);
}

static inline int size_of(Cards cards) {
    return count_bits(cards.plain) + count_bits(cards.trumps);
}

/* Twice the points of `count` cards. The pictures are counted once for each step above a pip. */
static inline int half_points(Cards cards, int count) {
    uint64_t jacks_up = cards.plain & (JACKS | KNIGHTS | QUEENS | KINGS);
    uint64_t steps = jacks_up | (jacks_up & ~JACKS) >> 4 | (jacks_up & (QUEENS | KINGS)) >> 7 |
                     (jacks_up & KINGS) >> 9;
    return count + 2 * count_bits(steps) + 8 * count_bits(cards.trumps & OUDLERS);
}

static inline bool is_petit_sec(Cards hand) { return hand.trumps == PETIT_BIT; }
