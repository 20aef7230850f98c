/* Setting up a game at any point, with every tile and follower checked. */
#include "game.h"

enum { MAX_TOTAL = 100000 };

/* `used` counts each kind, so that no board outgrows its arrays. */
static bool use_kind(Numbers *numbers, int *used, int kind) {
    return require(numbers, ++used[kind] <= kinds[kind].count);
}

static void read_follower(Game *game, Numbers *numbers, int *followers) {
    int seat = take(numbers, NO_SEAT, game->state.players - 1);
    if (seat == NO_SEAT)
        return;
    int position = take(numbers, 0, POSITIONS - 1);
    require(numbers, ++followers[seat] <= FOLLOWERS && claim(&game->board, seat, position));
}

int take_placement(const Board *board, Numbers *numbers, int kind) {
    int x = take(numbers, -TILES, TILES), y = take(numbers, -TILES, TILES);
    int turns = take(numbers, 0, SIDES - 1), gap = find_gap(board, square_at(x, y));
    bool fits = gap < board->gap_count && board->gaps[gap].square == square_at(x, y) &&
                has_bit(kinds[kind].fitting_turns[board->gaps[gap].need], turns);
    return require(numbers, fits) ? SIDES * gap + turns : NOBODY;
}

void read_placement(Board *board, Numbers *numbers, int kind) {
    int action = take_placement(board, numbers, kind);
    if (action != NOBODY)
        lay(board, kind, action / SIDES, action % SIDES);
}

void read_position(Game *game, Numbers *numbers) {
    State *state = &game->state;
    int used[KINDS] = {[START_KIND] = 1}, followers[MOST_PLAYERS];
    int players = state->players = take(numbers, 2, MOST_PLAYERS);
    game->farmers = take_flag(numbers);
    game->seated = take(numbers, 1, (1 << players) - 1);
    game->mover = take(numbers, 0, players - 1);
    state->actor = take(numbers, OVER, players - 1);
    game->drawn = take(numbers, NO_KIND, KINDS - 1);
    for (int seat = 0; seat < players; seat++) {
        game->totals[seat] = take(numbers, 0, MAX_TOTAL);
        followers[seat] = game->supplies[seat] = take(numbers, 0, FOLLOWERS);
    }
    for (int kind = 0; kind < KINDS; kind++)
        for (int count = take(numbers, 0, TILES); count && use_kind(numbers, used, kind); count--)
            game->deck[game->deck_size++] = (uint8_t)kind;
    start_board(&game->board);
    for (int count = take(numbers, 0, TILES - 1); count; count--) {
        int kind = take(numbers, 0, KINDS - 1);
        if (use_kind(numbers, used, kind))
            read_placement(&game->board, numbers, kind);
        read_follower(game, numbers, followers);
    }
    const Tile *last = &game->board.tiles[game->board.tile_count - 1];
    if (state->actor < 0)
        require(numbers, game->drawn == NO_KIND && (state->actor == OVER || game->deck_size));
    else if (game->drawn == NO_KIND)
        require(numbers, last->seat == NO_SEAT);
    else if (use_kind(numbers, used, game->drawn))
        require(numbers, has_room_for(&game->board, game->drawn));
    require(numbers, state->actor < 0 || state->actor == game->mover);
}
