/* The tiles on the table and the regions that they form, as in board.py. */
#pragma once

#include <stdlib.h>

#include "tiles.h"

/* The set has 243 segments, so a byte numbers them. n tiles have at most 2n + 2 gaps. */
enum { ALL_SEGMENTS = 256, MAX_GAPS = 2 * TILES + 2, CLOISTERS = 6, NO_SEAT = -1 };

/* A square is y * 256 + x, counted from a corner, so that squares sort from north to south. */
enum { WIDTH = 256, CENTRE = WIDTH / 2 };
static inline int square_at(int x, int y) { return (y + CENTRE) * WIDTH + x + CENTRE; }
static inline int x_of(int square) { return square % WIDTH - CENTRE; }
static inline int y_of(int square) { return square / WIDTH - CENTRE; }
/* From a square to the one on each side. */
static const int STEPS[SIDES] = {-WIDTH, 1, WIDTH, -1};

/* Whether two squares touch, at a side or at a corner. */
static inline bool are_near(int one, int other) {
    return (abs(x_of(one) - x_of(other)) <= 1) & (abs(y_of(one) - y_of(other)) <= 1);
}

typedef struct {
    uint16_t square;
    uint8_t kind, turns, first; /* `first` is the number of its first segment */
    int8_t seat;                /* of the follower that was put on it, or NO_SEAT */
    uint8_t claimed;            /* that follower's segment of the face */
} Tile;

/* An empty square beside a tile. */
typedef struct {
    uint16_t square;
    uint8_t need;          /* an outline, with 0 for each free side */
    uint8_t beside[SIDES]; /* the tile on each side that is not free */
} Gap;

/* A whole road, city, field or cloister. It is kept at its root segment. */
typedef struct {
    uint64_t tiles[2];
    uint32_t claims; /* four bits of count for each seat */
    uint8_t feature, openings, pennants;
} Region;

typedef struct {
    int tile_count, gap_count, segment_count, cloister_count;
    Tile tiles[TILES];
    Gap gaps[MAX_GAPS];           /* in the order of their squares */
    uint8_t cloisters[CLOISTERS]; /* their tiles */
    uint8_t parents[ALL_SEGMENTS];
    Region regions[ALL_SEGMENTS];
} Board;

static inline const Face *face_of(const Tile *tile) {
    return &kinds[tile->kind].faces[tile->turns];
}

static inline int root_of(const Board *board, int segment) {
    while (board->parents[segment] != segment)
        segment = board->parents[segment];
    return segment;
}

/* The segment that a tile on the gap would meet at one lane of a bound side. */
static inline int segment_met(const Board *board, const Gap *gap, int side, int lane) {
    const Tile *tile = &board->tiles[gap->beside[side]];
    return tile->first + face_of(tile)->lanes[opposite(side)][LANES - 1 - lane];
}

static inline int cloister_root(const Board *board, int index) {
    const Tile *tile = &board->tiles[board->cloisters[index]];
    return tile->first + face_of(tile)->count - 1;
}

/* A follower that has scored has gone home, with all the others of its region. */
static inline bool has_follower(const Board *board, const Tile *tile) {
    return tile->seat != NO_SEAT &&
           board->regions[root_of(board, tile->first + tile->claimed)].claims;
}

/* Lays the start tile on a board that is all zeros. */
void start_board(Board *board);
/* The first gap whose square is not below this one; `gap_count` if there is none. */
int find_gap(const Board *board, int square);
bool has_room_for(const Board *board, int kind);
/* Adds a tile that fits. */
void lay(Board *board, int kind, int gap, int turns);
/* Puts a follower on a position of the last tile. False if it has no such position. */
bool claim(Board *board, int seat, int position);
