/* What a region is worth, and to whom, as in scoring.py. */
#pragma once

#include "game.h"

enum { EACH_CITY_OF_A_FIELD = 3, WHOLE_CLOISTER = 9 };

static inline int followers_of(uint32_t claims, int seat) { return claims >> 4 * seat & 15; }

/* The points of any region but a field. */
static inline int region_points(const Region *region) {
    if (region->feature == CLOISTER)
        return WHOLE_CLOISTER - region->openings;
    int count = count_bits(region->tiles[0]) + count_bits(region->tiles[1]) + region->pennants;
    return region->feature == CITY && !region->openings ? 2 * count : count;
}

/* A bit for each seat with the most followers, which gets all the points. */
static inline unsigned majority(const Game *game, uint32_t claims) {
    unsigned seats = 0;
    for (int seat = 0, most = 1; seat < game->state.players; seat++) {
        int followers = followers_of(claims, seat);
        seats = followers > most ? 1u << seat : seats | (unsigned)(followers == most) << seat;
        most = followers > most ? followers : most;
    }
    return seats;
}

/* Scores what the last tile completed, and sends its followers home. */
void score_completed(Game *game);
/* Scores the fields and the unfinished regions. */
void score_the_rest(Game *game);
