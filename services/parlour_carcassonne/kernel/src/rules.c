/* Drawing, and the two steps of a turn, as in state.py. */
#include "parlour/kernel/export.h"

#include <string.h>

#include "scoring.h"
#include "stock.h"

static void start(State *state, Numbers *numbers) {
    read_position((Game *)state, numbers);
    state->actions = ACTIONS;
    state->observation_size = observation_size(state->players);
}

static void await_tile(Game *game) {
    game->state.actor = game->deck_size ? CHANCE : OVER;
    if (!game->deck_size)
        score_the_rest(game);
}

/* A tile that fits nowhere leaves the game. */
static void take_tile(Game *game, int index) {
    int kind = game->deck[index];
    game->deck[index] = game->deck[--game->deck_size];
    if (has_room_for(&game->board, kind)) {
        game->drawn = kind;
        game->state.actor = game->mover;
    } else {
        await_tile(game);
    }
}

/* The kind that was drawn, or its place on the table, which an action gives only by its gap. */
static void follow(State *state, Numbers *numbers) {
    Game *game = (Game *)state;
    if (game->drawn != NO_KIND) {
        read_placement(&game->board, numbers, game->drawn);
        game->drawn = NO_KIND;
        return;
    }
    const uint8_t *tile = memchr(game->deck, take(numbers, 0, KINDS - 1), game->deck_size);
    if (require(numbers, tile && state->actor == CHANCE))
        take_tile(game, (int)(tile - game->deck));
}

static void draw(State *state, Rng *rng) {
    Game *game = (Game *)state;
    take_tile(game, random_below(rng, game->deck_size));
}

/* Sixteen gaps fill a word with their turns, which spares a branch for each. */
static Action *list_placements(const Board *board, int kind, Action *list) {
    for (int first = 0; first < board->gap_count; first += 16) {
        uint64_t fitting = 0;
        for (int gap = first; gap < first + 16 && gap < board->gap_count; gap++) {
            uint64_t turns = kinds[kind].fitting_turns[board->gaps[gap].need];
            fitting |= turns << SIDES * (gap - first);
        }
        list = list_actions(list, fitting, SIDES * first);
    }
    return list;
}

static uint64_t free_positions(const Game *game) {
    const Board *board = &game->board;
    const Tile *tile = &board->tiles[board->tile_count - 1];
    const Face *face = face_of(tile);
    uint64_t positions = 0;
    for (int segment = 0; segment < face->count; segment++) {
        const Region *region = &board->regions[root_of(board, tile->first + segment)];
        uint64_t is_free = (region->claims == 0) & (game->farmers | (region->feature != FIELD));
        positions |= is_free << face->segments[segment].position;
    }
    return positions;
}

static int legal(const State *state, Action *list) {
    const Game *game = (const Game *)state;
    if (game->drawn != NO_KIND)
        return (int)(list_placements(&game->board, game->drawn, list) - list);
    uint64_t positions = game->supplies[state->actor] ? free_positions(game) : 0;
    return (int)(list_actions(list, positions << 1 | 1, PASS) - list);
}

static bool step(State *state, int action) {
    Game *game = (Game *)state;
    if (action < PASS) {
        lay(&game->board, game->drawn, action / SIDES, action % SIDES);
        game->drawn = NO_KIND;
        return true;
    }
    if (action != PASS)
        game->supplies[state->actor] -= claim(&game->board, state->actor, action - FIRST_POSITION);
    score_completed(game);
    game->mover = next_seat(game->seated, game->mover);
    await_tile(game);
    return true;
}

/* There is nothing to guess: a state draws each tile only when it is due. */
static void redeal(State *state, int observer, DealCounts *counts, Rng *rng) {}

static void scores(const State *state, double *totals) {
    for (int seat = 0; seat < state->players; seat++)
        totals[seat] = ((const Game *)state)->totals[seat];
}

static int nearest_action(const State *state, Numbers *numbers, bool *is_exact) {
    const Game *game = (const Game *)state;
    *is_exact = require(numbers, game->drawn != NO_KIND);
    return *is_exact ? take_placement(&game->board, numbers, game->drawn) : NOBODY;
}

static const Rules RULES = {
    sizeof(Game),
    start,
    follow,
    draw,
    legal,
    step,
    redeal,
    observe,
    scores,
    &STRATEGY,
    .nearest_action = nearest_action,
};

PyMODINIT_FUNC PyInit__kernel(void) {
    read_kinds();
    study_kinds();
    return export_rules(&RULES);
}
