/* The 72 tiles, read from the notation that tiles.py explains. */
#pragma once

#include "parlour/kernel/bits.h"

enum { KINDS = 24, TILES = 72, START_KIND = 'D' - 'A', SIDES = 4, LANES = 3, MAX_SEGMENTS = 8 };
/* The first three are also the codes of a side in an outline. */
enum { FIELD = 1, ROAD, CITY, CLOISTER };
/* Where a follower stands, in the order of the actions. */
enum { FIRST_ROAD = 0, FIRST_CITY = 4, FIRST_FIELD = 8, ON_CLOISTER = 16, POSITIONS };

typedef struct {
    uint8_t feature, position, pennants;
    uint8_t openings; /* the sides that a road or a city reaches */
    uint8_t borders;  /* for a field, a bit for each segment that is a city beside it */
} Segment;

/* A kind at one rotation. */
typedef struct {
    uint8_t count, outline;
    uint8_t lanes[SIDES][LANES]; /* the segment at each third of a side, clockwise */
    Segment segments[MAX_SEGMENTS];
} Face;

typedef struct {
    int count;
    Face faces[SIDES];
    uint8_t fitting_turns[256]; /* for each need of a square, a bit for each quarter turn */
} Kind;

extern Kind kinds[KINDS];

static inline int side_code(unsigned outline, int side) { return outline >> 2 * side & 3; }
static inline int opposite(int side) { return side ^ 2; }

/* Fills `kinds`, once. */
void read_kinds(void);
