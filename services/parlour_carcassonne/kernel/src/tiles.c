#include "tiles.h"

#include <string.h>

enum { PLAIN, WITH_PENNANT, WITH_CLOISTER };

typedef struct {
    int count;
    const char *sides[SIDES];
    int extra;
} Notation;

static const Notation NOTATION[KINDS] = {
    {2, {"a", "a", "a1a", "a"}, WITH_CLOISTER},
    {4, {"a", "a", "a", "a"}, WITH_CLOISTER},
    {1, {"C", "C", "C", "C"}, WITH_PENNANT},
    {4, {"C", "a1b", "b", "b1a"}, PLAIN},
    {5, {"C", "a", "a", "a"}, PLAIN},
    {2, {"a", "C", "b", "C"}, WITH_PENNANT},
    {1, {"a", "C", "b", "C"}, PLAIN},
    {3, {"C", "a", "D", "a"}, PLAIN},
    {2, {"C", "a", "a", "D"}, PLAIN},
    {3, {"C", "a1b", "b1a", "a"}, PLAIN},
    {3, {"C", "a", "a1b", "b1a"}, PLAIN},
    {3, {"C", "a1b", "b2c", "c3a"}, PLAIN},
    {2, {"C", "a", "a", "C"}, WITH_PENNANT},
    {3, {"C", "a", "a", "C"}, PLAIN},
    {2, {"C", "a1b", "b1a", "C"}, WITH_PENNANT},
    {3, {"C", "a1b", "b1a", "C"}, PLAIN},
    {1, {"C", "C", "a", "C"}, WITH_PENNANT},
    {3, {"C", "C", "a", "C"}, PLAIN},
    {2, {"C", "C", "a1b", "C"}, WITH_PENNANT},
    {1, {"C", "C", "a1b", "C"}, PLAIN},
    {8, {"a", "a1b", "b", "b1a"}, PLAIN},
    {9, {"a", "a", "a1b", "b1a"}, PLAIN},
    {4, {"a", "a1b", "b2c", "c3a"}, PLAIN},
    {1, {"a1b", "b2c", "c3d", "d4a"}, PLAIN},
};

Kind kinds[KINDS];

/* A segment is named by the first side, or for a field the first half-side, that it reaches. */
static Segment new_segment(char mark, int side, int lane, int extra) {
    if (mark >= 'a')
        return (Segment){.feature = FIELD,
                         .position = (uint8_t)(FIRST_FIELD + 2 * side + lane / 2)};
    if (mark < 'A')
        return (Segment){.feature = ROAD, .position = (uint8_t)(FIRST_ROAD + side)};
    return (Segment){.feature = CITY,
                     .position = (uint8_t)(FIRST_CITY + side),
                     .pennants = extra == WITH_PENNANT};
}

static void note_border(Face *face, int field, int city) {
    if (face->segments[field].feature == FIELD && face->segments[city].feature == CITY)
        face->borders |= bit(MAX_SEGMENTS * field + city);
}

static void read_face(Face *face, const Notation *notation, int turns) {
    char marks[MAX_SEGMENTS + 1] = "";
    uint8_t rim[RIM];
    for (int side = 0; side < SIDES; side++) {
        const char *text = notation->sides[(side + SIDES - turns) % SIDES];
        for (int lane = 0; lane < LANES; lane++) {
            char mark = text[text[1] ? lane : 0];
            if (!strchr(marks, mark)) {
                marks[face->count] = mark;
                face->segments[face->count++] = new_segment(mark, side, lane, notation->extra);
            }
            face->lanes[side][lane] = (uint8_t)(strchr(marks, mark) - marks);
            rim[side * LANES + lane] = face->lanes[side][lane];
        }
        Segment *middle = &face->segments[face->lanes[side][1]];
        middle->openings += middle->feature != FIELD;
        face->outline |= middle->feature << 2 * side;
    }
    for (int lane = 0; lane < RIM; lane++) {
        note_border(face, rim[lane], rim[(lane + 1) % RIM]);
        note_border(face, rim[(lane + 1) % RIM], rim[lane]);
    }
    if (notation->extra == WITH_CLOISTER)
        face->segments[face->count++] = (Segment){.feature = CLOISTER, .position = ON_CLOISTER};
}

void read_kinds(void) {
    for (int index = 0; index < KINDS && !kinds[index].count; index++) {
        Kind *kind = &kinds[index];
        kind->count = NOTATION[index].count;
        for (int turns = 0; turns < SIDES; turns++) {
            read_face(&kind->faces[turns], &NOTATION[index], turns);
            for (int need = 0; need < 256; need++) {
                int bound = 3 * bound_sides(need);
                kind->fitting_turns[need] |= ((kind->faces[turns].outline & bound) == need)
                                             << turns;
            }
        }
    }
}
