/* Sets as the bits of a word. Every compiler builtin that the kernels use is here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

static inline uint64_t bit(int index) { return UINT64_C(1) << index; }
static inline bool has_bit(uint64_t bits, int index) { return bits >> index & 1; }
static inline uint64_t without_lowest(uint64_t bits) { return bits & (bits - 1); }

/* This and `highest_bit` need a bit to be set. */
static inline int lowest_bit(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, bits);
    return (int)index;
#else
    return __builtin_ctzll(bits);
#endif
}

static inline int highest_bit(uint64_t bits) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return (int)index;
#else
    return 63 - __builtin_clzll(bits);
#endif
}

/* Without the instruction, the builtin is a call that is slower than the arithmetic. */
static inline int count_bits(uint64_t bits) {
#if defined(__POPCNT__) || defined(__aarch64__)
    return __builtin_popcountll(bits);
#else
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (int)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}

/* The first of `seats` on the left of `after`, going round the table. */
static inline int next_seat(uint64_t seats, int after) {
    uint64_t later = seats & ~(bit(after + 1) - 1);
    return lowest_bit(later ? later : seats);
}

/* A loop over the set bits, from the lowest. It has two levels, so `break` does not end it. */
#define FOR_EACH_BIT(index, bits)                                                                  \
    for (uint64_t index##_left = (bits); index##_left; index##_left &= index##_left - 1)           \
        for (int index = lowest_bit(index##_left), index##_once = 1; index##_once; index##_once = 0)
