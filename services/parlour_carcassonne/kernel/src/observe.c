/* The fields of encoding.py, in their order. */
#include "game.h"

#include "parlour/kernel/observation.h"

enum { TILE_COLUMNS = 6, GAP_COLUMNS = 2 + SIDES };

int observation_size(int players) {
    return 2 * KINDS + 3 * players + TILES * TILE_COLUMNS + MAX_GAPS * GAP_COLUMNS;
}

static float *put_tiles(float *out, const Board *board, int players, int observer) {
    for (const Tile *tile = board->tiles; tile < board->tiles + board->tile_count; tile++) {
        bool is_claimed = has_follower(board, tile);
        *out++ = (float)x_of(tile->square);
        *out++ = (float)y_of(tile->square);
        *out++ = (float)(1 + tile->kind);
        *out++ = tile->turns;
        *out++ = (float)(is_claimed ? 1 + (tile->seat + players - observer) % players : 0);
        *out++ = (float)(is_claimed ? 1 + face_of(tile)->segments[tile->claimed].position : 0);
    }
    return put_zeros(out, (TILES - board->tile_count) * TILE_COLUMNS);
}

static float *put_gaps(float *out, const Board *board) {
    for (const Gap *gap = board->gaps; gap < board->gaps + board->gap_count; gap++) {
        *out++ = (float)x_of(gap->square);
        *out++ = (float)y_of(gap->square);
        for (int side = 0; side < SIDES; side++)
            *out++ = (float)side_code(gap->need, side);
    }
    return put_zeros(out, (MAX_GAPS - board->gap_count) * GAP_COLUMNS);
}

void observe(const State *state, int observer, float *out) {
    const Game *game = (const Game *)state;
    float *remaining = put_one(out, game->drawn, KINDS);
    out = put_zeros(remaining, KINDS);
    for (int index = 0; index < game->deck_size; index++)
        remaining[game->deck[index]]++;
    out = put_seat(out, state, observer, state->actor);
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)game->totals[seat];
    FOR_EACH_SEAT(seat, state, observer)
        *out++ = (float)game->supplies[seat];
    out = put_tiles(out, &game->board, state->players, observer);
    put_gaps(out, &game->board);
}
