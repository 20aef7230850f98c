#include "scoring.h"

static int field_points(const Board *board, int field) {
    uint64_t counted[ALL_SEGMENTS / 64] = {0};
    int cities = 0;
    for (int half = 0; half < 2; half++)
        FOR_EACH_BIT(number, board->regions[field].tiles[half]) {
            const Tile *tile = &board->tiles[64 * half + number];
            const Face *face = face_of(tile);
            for (int segment = 0; segment < face->count; segment++) {
                unsigned borders = cities_beside(face, segment);
                if (!borders || root_of(board, tile->first + segment) != field)
                    continue;
                FOR_EACH_BIT(border, borders) {
                    int city = root_of(board, tile->first + border);
                    cities +=
                        !board->regions[city].openings && !has_bit(counted[city / 64], city % 64);
                    counted[city / 64] |= bit(city % 64);
                }
            }
        }
    return EACH_CITY_OF_A_FIELD * cities;
}

static void score(Game *game, int root) {
    Region *region = &game->board.regions[root];
    int worth = region->feature == FIELD ? field_points(&game->board, root) : region_points(region);
    FOR_EACH_BIT(seat, majority(game, region->claims))
        game->totals[seat] += worth;
    for (int seat = 0; seat < game->state.players; seat++)
        game->supplies[seat] += followers_of(region->claims, seat);
    region->claims = 0;
}

static void score_if_complete(Game *game, int root) {
    const Region *region = &game->board.regions[root];
    if ((region->openings == 0) & (region->claims != 0) & (region->feature != FIELD))
        score(game, root);
}

void score_completed(Game *game) {
    const Board *board = &game->board;
    int first = board->tiles[board->tile_count - 1].first;
    for (int segment = first; segment < board->segment_count; segment++)
        score_if_complete(game, root_of(board, segment));
    for (int index = 0; index < board->cloister_count; index++)
        score_if_complete(game, cloister_root(board, index));
}

void score_the_rest(Game *game) {
    const Board *board = &game->board;
    for (const Tile *tile = board->tiles; tile < board->tiles + board->tile_count; tile++)
        if (has_follower(board, tile))
            score(game, root_of(board, tile->first + tile->claimed));
}
