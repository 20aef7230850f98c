/* How the search plays Carcassonne. */
#include "outlook.h"
#include "parlour/kernel/policy.h"
#include "tile_options.h"

/* The points that a unit of merit stands for. */
static const float SCALE = 0.75f;

typedef struct {
    TileWeights tiles;
    OutlookWeights outlook;
} Weights;

static bool is_barren_field(const Game *game, const Survey *survey, int position) {
    const Tile *tile = &game->board.tiles[game->board.tile_count - 1];
    const Face *face = face_of(tile);
    for (int segment = 0; segment < face->count; segment++)
        if (face->segments[segment].position == position &&
            face->segments[segment].feature == FIELD)
            return !survey->prospects[root_of(&game->board, tile->first + segment)].cities;
    return false;
}

/* A merit is the outlook at the end of the turn. A field beside no city is not an option. */
static void follower_options(const Thinker *thinker, const Game *game, Options *options) {
    const Weights *weights = (const Weights *)thinker->weights;
    Stock stock;
    Survey survey;
    Action actions[1 + POSITIONS];
    take_stock(game, &stock);
    survey_board(&game->board, &stock, &survey);
    int count = thinker->rules->legal(&game->state, actions);
    for (const Action *action = actions; action < actions + count; action++) {
        if (is_barren_field(game, &survey, *action - FIRST_POSITION))
            continue;
        Game after = *game;
        thinker->rules->step(&after.state, *action);
        add_option(options, *action, NULL)->merit =
            outlook(&weights->outlook, &after, &stock, &survey, game->mover, NULL) / SCALE;
    }
}

static void options(const Thinker *thinker, const State *state, Options *options) {
    const Game *game = (const Game *)state;
    options->scale = SCALE;
    if (game->drawn == NO_KIND)
        follower_options(thinker, game, options);
    else
        tile_options(&((const Weights *)thinker->weights)->tiles, game, options);
}

/* A place for the tile is worth what its best follower is. */
static float look_ahead(const Thinker *thinker, const State *state, int action) {
    Game placed = *(const Game *)state;
    Options followers;
    followers.count = 0;
    thinker->rules->step(&placed.state, action);
    follower_options(thinker, &placed, &followers);
    return best_option(&followers)->merit;
}

/* Nothing is hidden. */
static double imagine(Thinker *thinker, State *state) { return 1; }

static double worth(const Thinker *thinker, const State *state, int seat, const Lesson *lesson) {
    const Game *game = (const Game *)state;
    Stock stock;
    Survey survey;
    take_stock(game, &stock);
    survey_board(&game->board, &stock, &survey);
    return outlook(&((const Weights *)thinker->weights)->outlook, game, &stock, &survey, seat,
                   lesson);
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .cost = 1,
    .breadth = 6,
    .horizon = 6,
    .trust = 10,
    .shortlist = 4,
    .options = options,
    .imagine = imagine,
    .worth = worth,
    .look_ahead = look_ahead,
};
