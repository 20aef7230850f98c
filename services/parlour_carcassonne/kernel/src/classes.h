/* Numbers as indices into the tables of weights. Small ones are told apart, and large ones less. */
#pragma once

#include "game.h"
#include "parlour/kernel/strategy.h"

enum { STAGES = 12, TILE_COUNTS = 8, ROUGH_TILE_COUNTS = 4, WORTHS = 6, SUPPLIES = 5 };

/* By the turns that each seat has left. */
static inline int stage_of(const Game *game) {
    static const uint8_t CLASSES[] = {0, 1, 2, 3, 4, 4, 5, 5, 6, 6,  6,  7,  7,  7,  7, 8,
                                      8, 8, 8, 8, 9, 9, 9, 9, 9, 10, 10, 10, 10, 10, 11};
    int players = count_bits(game->seated);
    return CLASSES[capped((game->deck_size + players - 1) / players - 1, sizeof CLASSES)];
}

static inline int tile_class(int tiles) {
    static const uint8_t CLASSES[] = {0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6, 7};
    return CLASSES[capped(tiles, sizeof CLASSES)];
}

static inline int rough_tile_class(int tiles) { return (tile_class(tiles) + 2) / 3; }

static inline int worth_class(int points) {
    static const uint8_t CLASSES[] = {0, 0, 1, 2, 3, 3, 4, 4, 4, 5};
    return CLASSES[capped(points, sizeof CLASSES)];
}

/* The most followers that any rival has in supply. */
static inline int rivals_supply(const Game *game, int seat) {
    int most = 0;
    FOR_EACH_BIT(rival, game->seated & ~(1u << seat))
        most = game->supplies[rival] > most ? game->supplies[rival] : most;
    return most;
}
