#include "board.h"

#include <string.h>

enum { AROUND = 8 };

int find_gap(const Board *board, int square) {
    int first = 0;
    for (int count = board->gap_count + 1; count > 1; count -= count / 2)
        first += board->gaps[first + count / 2 - 1].square < square ? count / 2 : 0;
    return first;
}

bool has_room_for(const Board *board, int kind) {
    for (int gap = 0; gap < board->gap_count; gap++)
        if (kinds[kind].fitting_turns[board->gaps[gap].need])
            return true;
    return false;
}

static Gap *open_gap(Board *board, int square) {
    int index = find_gap(board, square);
    Gap *gap = &board->gaps[index];
    if (index == board->gap_count || gap->square != square) {
        memmove(gap + 1, gap, (board->gap_count++ - index) * sizeof *gap);
        *gap = (Gap){.square = (uint16_t)square};
    }
    return gap;
}

/* The older root stays, which keeps the paths short. Returns the joined region. */
static Region *join(Board *board, int segment, int met) {
    int root = root_of(board, met), other = root_of(board, segment);
    Region *region = &board->regions[root];
    if (other != root) {
        const Region *part = &board->regions[other];
        region->tiles[0] |= part->tiles[0];
        region->tiles[1] |= part->tiles[1];
        region->claims += part->claims;
        region->openings += part->openings;
        region->pennants += part->pennants;
        board->parents[other] = (uint8_t)root;
    }
    board->parents[segment] = board->parents[met] = (uint8_t)root;
    return region;
}

static void join_side(Board *board, const Tile *tile, const Tile *neighbour, int side) {
    const uint8_t *own = face_of(tile)->lanes[side],
                  *met = face_of(neighbour)->lanes[opposite(side)];
    Region *middle = join(board, tile->first + own[1], neighbour->first + met[1]);
    middle->openings -= middle->feature == FIELD ? 0 : 2;
    if (middle->feature == ROAD) {
        join(board, tile->first + own[0], neighbour->first + met[2]);
        join(board, tile->first + own[2], neighbour->first + met[0]);
    }
}

/* A cloister keeps only the count of the empty squares around it, as its openings. */
static void surround_cloisters(Board *board, int number) {
    const Tile *tile = &board->tiles[number];
    for (int index = 0; index < board->cloister_count; index++)
        if (are_near(tile->square, board->tiles[board->cloisters[index]].square))
            board->regions[cloister_root(board, index)].openings--;
    Region *last = &board->regions[board->segment_count - 1];
    if (last->feature != CLOISTER)
        return;
    board->cloisters[board->cloister_count++] = (uint8_t)number;
    last->openings = AROUND;
    for (int other = 0; other < number; other++)
        last->openings -= are_near(tile->square, board->tiles[other].square);
}

void lay(Board *board, int kind, int index, int turns) {
    Gap gap = board->gaps[index];
    memmove(&board->gaps[index], &board->gaps[index + 1],
            (--board->gap_count - index) * sizeof gap);
    int number = board->tile_count++;
    Tile *tile = &board->tiles[number];
    *tile = (Tile){.square = gap.square,
                   .kind = (uint8_t)kind,
                   .turns = (uint8_t)turns,
                   .first = (uint8_t)board->segment_count,
                   .seat = NO_SEAT};
    const Face *face = face_of(tile);
    for (const Segment *segment = face->segments; segment < face->segments + face->count;
         segment++) {
        int root = board->segment_count++;
        board->parents[root] = (uint8_t)root;
        board->regions[root] = (Region){.feature = segment->feature,
                                        .openings = segment->openings,
                                        .pennants = segment->pennants};
        board->regions[root].tiles[number / 64] = bit(number % 64);
    }
    for (int side = 0; side < SIDES; side++) {
        if (side_code(gap.need, side)) {
            join_side(board, tile, &board->tiles[gap.beside[side]], side);
            continue;
        }
        Gap *next = open_gap(board, gap.square + STEPS[side]);
        next->need |= side_code(face->outline, side) << 2 * opposite(side);
        next->beside[opposite(side)] = (uint8_t)number;
    }
    surround_cloisters(board, number);
}

void start_board(Board *board) {
    open_gap(board, square_at(0, 0));
    lay(board, START_KIND, 0, 0);
}

bool claim(Board *board, int seat, int position) {
    Tile *tile = &board->tiles[board->tile_count - 1];
    const Face *face = face_of(tile);
    for (int segment = 0; segment < face->count; segment++)
        if (face->segments[segment].position == position) {
            tile->seat = (int8_t)seat;
            tile->claimed = (uint8_t)segment;
            board->regions[root_of(board, tile->first + segment)].claims += 1u << 4 * seat;
            return true;
        }
    return false;
}
