/* The 72 tiles, read from the notation that tiles.py explains. */
#pragma once

#include "parlour/kernel/bits.h"

enum { KINDS = 24, TILES = 72, START_KIND = 'D' - 'A', SIDES = 4, LANES = 3, MAX_SEGMENTS = 8 };
enum { RIM = SIDES * LANES };
/* The first three are also the codes of a side in an outline. */
enum { FIELD = 1, ROAD, CITY, CLOISTER };
/* Where a follower stands, in the order of the actions. */
enum { FIRST_ROAD = 0, FIRST_CITY = 4, FIRST_FIELD = 8, ON_CLOISTER = 16, POSITIONS };

typedef struct {
    uint8_t feature, position, pennants;
    uint8_t openings; /* the sides that a road or a city reaches */
} Segment;

/* A kind at one rotation. */
typedef struct {
    uint8_t count, outline;
    uint8_t lanes[SIDES][LANES]; /* the segment at each third of a side, clockwise */
    Segment segments[MAX_SEGMENTS];
    uint64_t borders; /* a byte for each field, with a bit for each city beside it */
} Face;

typedef struct {
    int count;
    Face faces[SIDES];
    uint8_t fitting_turns[256]; /* for each need of a square, a bit for each quarter turn */
} Kind;

extern Kind kinds[KINDS];

static inline int side_code(unsigned outline, int side) { return outline >> 2 * side & 3; }
/* The lower bit of each side that a need does not leave free. */
static inline unsigned bound_sides(unsigned need) { return (need | need >> 1) & 0x55; }
static inline int opposite(int side) { return side ^ 2; }

static inline unsigned cities_beside(const Face *face, int field) {
    return face->borders >> MAX_SEGMENTS * field & 0xff;
}

/* Fills `kinds`, once. */
void read_kinds(void);
