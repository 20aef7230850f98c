#include "stock.h"

#include <string.h>

/* For one need, a bit for each kind that serves. */
typedef struct {
    uint32_t fitting, closing[CLOISTER], joining[RIM][RIM];
} Uses;

static Uses uses[NEEDS];

/* A bit for each feature that the face carries on from a bound side to a free one. */
static unsigned features_carried(const Face *face, int need) {
    unsigned segments[2] = {0}, features = 0;
    for (int side = 0; side < SIDES; side++)
        segments[!side_code(need, side)] |= 1u << face->lanes[side][1];
    FOR_EACH_BIT(segment, segments[0] & segments[1])
        features |= 1u << face->segments[segment].feature;
    return features;
}

static void study_face(const Face *face, int need, uint32_t kind) {
    uses[need].fitting |= kind;
    for (int feature = ROAD; feature <= CITY; feature++)
        uses[need].closing[feature] |= has_bit(features_carried(face, need), feature) ? 0 : kind;
    for (int one = 0; one < RIM; one++)
        for (int other = 0; other < RIM; other++)
            if (face->lanes[one / LANES][one % LANES] == face->lanes[other / LANES][other % LANES])
                uses[need].joining[one][other] |= kind;
}

void study_kinds(void) {
    if (uses[0].fitting)
        return;
    for (int need = 0; need < NEEDS; need++)
        for (int kind = 0; kind < KINDS; kind++)
            FOR_EACH_BIT(turns, kinds[kind].fitting_turns[need])
                study_face(&kinds[kind].faces[turns], need, 1u << kind);
}

void take_stock(const Game *game, Stock *stock) {
    int counts[KINDS] = {0};
    memset(stock, 0, sizeof *stock);
    for (int index = 0; index < game->deck_size; index++)
        counts[game->deck[index]]++;
    for (int kind = 0; kind < KINDS; kind++) {
        const Face *face = kinds[kind].faces;
        FOR_EACH_BIT(place, counts[kind])
            stock->count_bits[place] |= 1u << kind;
        stock->cloisters += face->segments[face->count - 1].feature == CLOISTER ? counts[kind] : 0;
    }
    float misses = 1, each_misses = 1 - 1.0f / count_bits(game->seated);
    for (int tiles = 0; tiles <= game->deck_size; tiles++, misses *= each_misses)
        stock->chances[tiles] = 1 - misses;
}

static uint8_t count_tiles(const Stock *stock, uint32_t kinds) {
    int tiles = 0;
    for (int place = 0; place < COUNT_BITS; place++)
        tiles += count_bits(kinds & stock->count_bits[place]) << place;
    return (uint8_t)tiles;
}

void count_supply(Stock *stock, int need) {
    Supply *supply = &stock->supplies[need];
    supply->is_counted = true;
    supply->fitting = supply->closing[CLOISTER] = count_tiles(stock, uses[need].fitting);
    for (int feature = ROAD; feature <= CITY; feature++)
        supply->closing[feature] = count_tiles(stock, uses[need].closing[feature]);
}

int count_joiners(const Stock *stock, int need, int one, int other) {
    return count_tiles(stock, uses[need].joining[one][other]);
}
