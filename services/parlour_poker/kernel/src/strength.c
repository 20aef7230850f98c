/* Orders hands as the evaluator does, without its tables, which Python has to load. */
#include "table.h"

enum { RANKS = 13, SUITS = 4 };
enum { HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH };

/* A bit for each rank, from the two up. */
typedef uint32_t Ranks;

/* Gathers every fourth bit. */
static Ranks ranks_in(Cards cards, int suit) {
    uint64_t bits = cards >> suit & 0x1111111111111111;
    bits = (bits | bits >> 3) & 0x0303030303030303;
    bits = (bits | bits >> 6) & 0x000f000f000f000f;
    return (Ranks)(bits * 0x0001001001001000 >> 48);
}

static Ranks best(Ranks ranks, int count) {
    for (int extra = count_bits(ranks) - count; extra > 0; extra--)
        ranks &= ranks - 1;
    return ranks;
}

/* A bit for each straight. The ace also stands below the two. */
static Ranks straights(Ranks ranks) {
    Ranks run = ranks << 1 | ranks >> (RANKS - 1);
    return run & run >> 1 & run >> 2 & run >> 3 & run >> 4;
}

static uint32_t made(uint32_t category, Ranks main, Ranks kickers) {
    return category << 2 * RANKS | main << RANKS | kickers;
}

uint32_t strength(Cards cards) {
    Ranks once = 0, twice = 0, thrice = 0, quads = 0;
    for (int suit = 0; suit < SUITS; suit++) {
        Ranks ranks = ranks_in(cards, suit);
        /* Seven cards with a flush have no full house, and no four of a kind. */
        if (count_bits(ranks) >= 5)
            return straights(ranks) ? made(STRAIGHT_FLUSH, best(straights(ranks), 1), 0)
                                    : made(FLUSH, best(ranks, 5), 0);
        quads |= thrice & ranks;
        thrice |= twice & ranks;
        twice |= once & ranks;
        once |= ranks;
    }
    Ranks trips = best(thrice, 1), pairs = best(twice, 2);
    if (quads)
        return made(QUADS, quads, best(once ^ quads, 1));
    if (trips && twice != trips)
        return made(FULL_HOUSE, trips, best(twice ^ trips, 1));
    if (straights(once))
        return made(STRAIGHT, best(straights(once), 1), 0);
    if (trips)
        return made(TRIPS, trips, best(once ^ trips, 2));
    int count = count_bits(pairs);
    return made(HIGH_CARD + count, pairs, best(once ^ pairs, 5 - 2 * count));
}

/* Two cards make no more with three of the board's than with any, so most need not be tried. */
uint32_t omaha_strength(Cards hole, Cards board) {
    uint32_t found = 0;
    FOR_EACH_BIT(high, hole)
        FOR_EACH_BIT(low, hole & (bit(high) - 1)) {
            Cards seven = bit(high) | bit(low) | board;
            uint32_t most = strength(seven);
            FOR_EACH_BIT(one, board)
                FOR_EACH_BIT(other, found < most ? board & (bit(one) - 1) : 0) {
                    uint32_t tried = strength(seven ^ bit(one) ^ bit(other));
                    found = tried > found ? tried : found;
                }
        }
    return found;
}
