/* The AVX2 path. Byte shuffles work out the keys of 32 hands at once. The table is then read
   with plain loads, since gathers are slower, and the few flushes are put right afterwards. */
#include "evaluate.h"

#ifdef __x86_64__

#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

enum {
    LANES = 32,   /* hands in a vector */
    BLOCK = 512,  /* hands whose flushes are mended together */
    AHEAD = 4096, /* bytes that are prefetched */
    BASE = 37,    /* seven digits in this base add up within a byte */
};
typedef __m256i Bytes;

typedef struct {
    Bytes digit[4]; /* by rank: the column's two digits in BASE, then the row's */
    Bytes pairing;  /* interleaves the cards of two neighbouring hands */
} Shuffles;

bool has_avx2(void) { return __builtin_cpu_supports("avx2"); }

AVX2 INLINE Bytes in_both_halves(const uint8_t bytes[16]) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)bytes));
}

AVX2 INLINE Shuffles make_shuffles(int size) {
    uint8_t digits[4][16] = {{0}}, pairing[16];
    for (int rank = 0; rank < RANKS; rank++)
        for (int half = 0; half < 2; half++) {
            uint16_t part = (uint16_t)(tables.card[SUITS * rank].key >> 16 * half);
            digits[2 * half][rank] = part % BASE;
            digits[2 * half + 1][rank] = part / BASE;
        }
    for (int i = 0; i < 16; i++)
        pairing[i] = i / 2 + i % 2 * size;
    Shuffles shuffles = {.pairing = in_both_halves(pairing)};
    for (int i = 0; i < 4; i++)
        shuffles.digit[i] = in_both_halves(digits[i]);
    return shuffles;
}

/* Leaves in `cards[i]` the i-th card of 32 hands. Reads up to six bytes beyond them. */
AVX2 INLINE void transpose(const uint8_t *hands, int size, Bytes pairing, Bytes cards[8]) {
    Bytes twos[8], fours[8], eights[8];
    for (int i = 0; i < 8; i++) {
        const uint8_t *low = hands + 2 * i * size, *high = low + 16 * size;
        Bytes loaded = _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
        twos[i] = _mm256_shuffle_epi8(loaded, pairing);
    }
    for (int i = 0; i < 4; i++) {
        fours[i] = _mm256_unpacklo_epi16(twos[2 * i], twos[2 * i + 1]);
        fours[i + 4] = _mm256_unpackhi_epi16(twos[2 * i], twos[2 * i + 1]);
    }
    for (int i = 0; i < 4; i++) {
        int to = i / 2 * 4 + i % 2;
        eights[to] = _mm256_unpacklo_epi32(fours[2 * i], fours[2 * i + 1]);
        eights[to + 2] = _mm256_unpackhi_epi32(fours[2 * i], fours[2 * i + 1]);
    }
    for (int i = 0; i < 8; i += 2) {
        cards[i] = _mm256_unpacklo_epi64(eights[i], eights[i + 1]);
        cards[i + 1] = _mm256_unpackhi_epi64(eights[i], eights[i + 1]);
    }
}

AVX2 INLINE bool are_sound(const Bytes cards[8], int size) {
    Bytes highest = cards[0], faults = _mm256_setzero_si256();
    for (int i = 1; i < size; i++) {
        highest = _mm256_max_epu8(highest, cards[i]);
        for (int j = 0; j < i; j++)
            faults |= _mm256_cmpeq_epi8(cards[i], cards[j]);
    }
    faults |= _mm256_subs_epu8(highest, _mm256_set1_epi8(DECK - 1));
    return _mm256_testz_si256(faults, faults);
}

/* Counts as NO_HAND does, two suits to a byte. A shuffle looks at a card's low four bits only. */
AVX2 INLINE uint32_t find_flushes(const Bytes cards[8], int size) {
    const Bytes minor = _mm256_set1_epi32(0x00001001), major = _mm256_set1_epi32(0x10010000);
    Bytes minors = _mm256_set1_epi8(0x33), majors = minors;
    for (int i = 0; i < size; i++) {
        minors = _mm256_add_epi8(minors, _mm256_shuffle_epi8(minor, cards[i]));
        majors = _mm256_add_epi8(majors, _mm256_shuffle_epi8(major, cards[i]));
    }
    Bytes either = minors | majors;
    return (uint32_t)_mm256_movemask_epi8(either | _mm256_slli_epi16(either, 4));
}

AVX2 INLINE void store_keys(const Bytes cards[8], int size, const Bytes digit[4], uint32_t *keys) {
    Bytes sums[4] = {{0}};
    for (int i = 0; i < size; i++) {
        Bytes ranks = _mm256_srli_epi16(cards[i], 2) & _mm256_set1_epi8(15);
        for (int d = 0; d < 4; d++)
            sums[d] = _mm256_add_epi8(sums[d], _mm256_shuffle_epi8(digit[d], ranks));
        /* Or GCC puts off the additions, and runs out of registers. */
        __asm__("" : "+x"(sums[0]), "+x"(sums[1]), "+x"(sums[2]), "+x"(sums[3]));
    }
    Bytes columns[2] = {_mm256_unpacklo_epi8(sums[0], sums[1]),
                        _mm256_unpackhi_epi8(sums[0], sums[1])};
    Bytes rows[2] = {_mm256_unpacklo_epi8(sums[2], sums[3]),
                     _mm256_unpackhi_epi8(sums[2], sums[3])};
    for (int i = 0; i < 4; i++) {
        Bytes digits = i % 2 ? _mm256_unpackhi_epi16(columns[i / 2], rows[i / 2])
                             : _mm256_unpacklo_epi16(columns[i / 2], rows[i / 2]);
        _mm256_storeu2_m128i((__m128i *)(keys + 16 + 4 * i), (__m128i *)(keys + 4 * i),
                             _mm256_maddubs_epi16(digits, _mm256_set1_epi16(BASE << 8 | 1)));
    }
}

/* Notes the hands' keys and flushes, and returns false if one of them is bad. */
AVX2 INLINE bool read_hands(const uint8_t *hands, int size, const Shuffles *shuffles,
                            uint32_t keys[LANES], uint32_t *flushes) {
    for (int line = 0; line < 4; line++)
        __builtin_prefetch((const void *)((uintptr_t)hands + AHEAD + 64 * line));
    Bytes cards[8];
    transpose(hands, size, shuffles->pairing, cards);
    if (!are_sound(cards, size))
        return false;
    *flushes = find_flushes(cards, size);
    store_keys(cards, size, shuffles->digit, keys);
    return true;
}

INLINE void look_up(RankTable table, const uint32_t keys[LANES], uint16_t values[LANES]) {
#pragma GCC unroll 32
    for (int i = 0; i < LANES; i++)
        values[i] = rank_value(table, keys[i]);
}

/* The table has 0 for the three suits with fewer than five cards. */
INLINE unsigned flush_value(const uint8_t *hand, int size) {
    uint64_t cards = 0;
    unsigned value = 0;
    for (int i = 0; i < size; i++)
        cards |= tables.card[hand[i]].cards;
    for (int suit = 0; suit < SUITS; suit++)
        value |= tables.flushes[in_suit(cards, suit)];
    return value;
}

INLINE void mend_flushes(const uint8_t *hands, int size, const uint32_t flushes[],
                         uint16_t values[]) {
    for (int i = 0; i < BLOCK; i += 2 * LANES) {
        uint64_t left = (uint64_t)flushes[i / LANES + 1] << 32 | flushes[i / LANES];
        for (; left; left &= left - 1) {
            int row = i + __builtin_ctzll(left);
            values[row] = flush_value(hands + row * size, size);
        }
    }
}

AVX2 INLINE ptrdiff_t evaluate_blocks(Batch batch, uint16_t *values, int size) {
    const Shuffles shuffles = make_shuffles(size);
    const RankTable table = tables.by_size[size];
    ptrdiff_t done = 0;
    for (; done + BLOCK + 2 <= batch.rows; done += BLOCK) {
        const uint8_t *hands = batch.cards + done * size;
        _Alignas(32) uint32_t keys[BLOCK];
        uint32_t flushes[BLOCK / LANES];
        /* The loads lag a step behind the shuffles, so that the processor does both at once. */
        for (int i = 0; i <= BLOCK; i += LANES) {
            if (i < BLOCK &&
                !read_hands(hands + i * size, size, &shuffles, keys + i, &flushes[i / LANES]))
                return done;
            if (i > 0)
                look_up(table, keys + i - LANES, values + done + i - LANES);
        }
        mend_flushes(hands, size, flushes, values + done);
    }
    return done;
}

AVX2 ptrdiff_t evaluate_with_avx2(Batch batch, uint16_t *values) {
    switch (batch.size) {
    case 5: return evaluate_blocks(batch, values, 5);
    case 6: return evaluate_blocks(batch, values, 6);
    default: return evaluate_blocks(batch, values, 7);
    }
}

#else

bool has_avx2(void) { return false; }
ptrdiff_t evaluate_with_avx2(Batch batch, uint16_t *values) { return 0; }

#endif
