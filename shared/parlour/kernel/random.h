/* SplitMix64. It is quick and repeats on every platform, but keeps no secret: no table uses it. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t counter;
} Rng;

static inline uint64_t random_bits(Rng *rng) {
    uint64_t bits = rng->counter += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline Rng split_rng(Rng *rng) { return (Rng){random_bits(rng)}; }

/* A hash of both numbers. It gives a seed for each deal, and a digest of a list of moves. */
static inline uint64_t mix_seed(uint64_t seed, uint64_t number) {
    return random_bits(&(Rng){seed + number * 0x9e3779b97f4a7c15});
}

/* A generator whose first bits are these. It undoes each step of `random_bits`. */
static inline Rng rng_beginning_with(uint64_t bits) {
    bits = (bits ^ bits >> 31 ^ bits >> 62) * 0x319642b2d24d8ec3;
    bits = (bits ^ bits >> 27 ^ bits >> 54) * 0x96de1b173f119089;
    return (Rng){(bits ^ bits >> 30 ^ bits >> 60) - 0x9e3779b97f4a7c15};
}

/* The generator for one draw of a numbered playout. Playouts whose numbers follow each other cover
   the outcomes of their first two draws evenly, so that their mean needs fewer of them. The two
   factors are those of the low-discrepancy sequence R2. */
static inline Rng even_rng(uint64_t playout, int draw) {
    static const uint64_t FACTORS[] = {0xc13fa9a902a6328f, 0x91e10da5c79e7b1d};
    return draw < 2 ? rng_beginning_with(playout * FACTORS[draw]) : (Rng){mix_seed(playout, draw)};
}

/* Each number's chance is right to within 2^-32. */
static inline int random_below(Rng *rng, int limit) {
    return (int)((random_bits(rng) >> 32) * (uint64_t)limit >> 32);
}

/* From 0 up to 1. */
static inline double random_share(Rng *rng) { return (double)(random_bits(rng) >> 11) * 0x1p-53; }

static inline uint64_t digest_of_cards(const uint8_t *cards, int count) {
    uint64_t digest = 0;
    for (int index = 0; index < count; index++)
        digest = mix_seed(digest, cards[index]);
    return digest;
}

static inline void shuffle(uint8_t *items, int count, Rng *rng) {
    Rng local = *rng; /* a byte may alias anything, which would keep `*rng` out of a register */
    for (int last = count - 1; last > 0; last--) {
        int other = random_below(&local, last + 1);
        uint8_t item = items[last];
        items[last] = items[other];
        items[other] = item;
    }
    *rng = local;
}
