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
