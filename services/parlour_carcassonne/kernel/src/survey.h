/* What the regions of a board wait for, and which of the remaining tiles would serve. It does not
   depend on the last tile's follower, so one survey serves for every place that it may take. */
#pragma once

#include "game.h"

enum { NEEDS = 256, MAX_CITIES = 64, MAX_MEETINGS = 48 };
enum { MAX_HELD = MOST_PLAYERS * FOLLOWERS + MAX_SEGMENTS };

/* How many of the remaining tiles fit a gap, and how many end every road, or city, that meets it.
 */
typedef struct {
    bool is_counted;
    uint8_t fitting, closing[CLOISTER];
} Supply;

/* The remaining tiles. A supply is counted when it is first needed. */
typedef struct {
    uint32_t kinds;
    uint8_t counts[KINDS];
    float chances[TILES + 1]; /* [n]: that a seat draws one of n given tiles */
    Supply supplies[NEEDS];
} Stock;

typedef struct {
    float chance; /* of drawing a tile that closes each gap */
    uint8_t gaps, last_gap;
    bool is_blocked; /* no tile fits one of its gaps */
    uint64_t cities; /* for a field, a bit for each of the survey's `cities` beside it */
} Prospect;

/* Two regions that one tile could join. */
typedef struct {
    int one, other, tiles;
} Meeting;

typedef struct {
    int held_count, city_count, meeting_count;
    uint8_t held[MAX_HELD]; /* the roots that have followers, or touch the last tile */
    uint8_t cities[MAX_CITIES];
    Meeting meetings[MAX_MEETINGS];   /* among the held */
    Prospect prospects[ALL_SEGMENTS]; /* by root */
} Survey;

void take_stock(const Game *game, Stock *stock);
void survey_board(const Board *board, Stock *stock, Survey *survey);
