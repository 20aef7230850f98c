/* What a region is worth, and to whom, as in scoring.py. */
#pragma once

#include "game.h"

enum { EACH_CITY_OF_A_FIELD = 3 };

static inline int followers_of(uint32_t claims, int seat) { return claims >> 4 * seat & 15; }

/* The points of any region but a field. */
int region_points(const Region *region);
/* A bit for each seat with the most followers, which gets all the points. */
unsigned majority(const Game *game, uint32_t claims);
/* Scores what the last tile completed, and sends its followers home. */
void score_completed(Game *game);
/* Scores the fields and the unfinished regions. */
void score_the_rest(Game *game);
