/* What the regions of a board wait for, and which of them one tile could join. It does not depend
   on the last tile's follower, so one survey serves for every place that it may take. */
#pragma once

#include "stock.h"

enum { MAX_CITIES = 64, MAX_MEETINGS = 64, LISTED_GAPS = 5 };

typedef struct {
    uint64_t cities;   /* for a field, a bit for each of the survey's `cities` beside it */
    uint64_t meetings; /* a bit for each of the survey's that it is in */
    float chance;      /* of drawing a tile that closes each gap */
    uint8_t worth;     /* its points, or for a field its `field_worth` */
    uint8_t gaps, last_gap, needs[LISTED_GAPS];
    bool is_blocked; /* no tile fits one of its gaps */
} Prospect;

/* Two regions that one tile could join. */
typedef struct {
    int one, other, tiles;
} Meeting;

typedef struct {
    int root_count, city_count, meeting_count;
    uint8_t roots[ALL_SEGMENTS]; /* of the regions that have followers, or may yet get them */
    uint8_t cities[MAX_CITIES];
    uint64_t finished_cities;
    Meeting meetings[MAX_MEETINGS];   /* one of each pair has followers, or is on the last tile */
    Prospect prospects[ALL_SEGMENTS]; /* by root */
} Survey;

void survey_board(const Board *board, Stock *stock, Survey *survey);

/* Roughly what a field beside these cities will score. */
static inline int field_worth(const Survey *survey, uint64_t cities) {
    return count_bits(cities) + 2 * count_bits(cities & survey->finished_cities);
}
