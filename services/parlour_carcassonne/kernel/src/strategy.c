/* How the search plays Carcassonne. */
#include "parlour/kernel/policy.h"

#include "outlook.h"

/* The points that a unit of merit stands for. A merit is the outlook at the end of the turn. */
static const float SCALE = 0.25f;

static void follower_options(const Thinker *thinker, const Game *game, Stock *stock,
                             Options *options) {
    Survey survey;
    Action actions[1 + POSITIONS];
    survey_board(&game->board, stock, &survey);
    options->count = 0;
    for (int index = 0, count = thinker->rules->legal(&game->state, actions); index < count;
         index++) {
        Game after = *game;
        thinker->rules->step(&after.state, actions[index]);
        add_option(options, actions[index])->merit =
            outlook(thinker, &after, &survey, game->state.actor, NULL) / SCALE;
    }
}

static bool repeats_a_rotation(int kind, int turns) {
    const Face *faces = kinds[kind].faces;
    return turns >= 2 ? faces[turns - 2].outline == faces[turns].outline
                      : turns && faces[0].outline == faces[1].outline;
}

/* When the list is full, it takes the place of the worst. */
static void offer(Options *options, int action, float merit) {
    Option *worst = options->list;
    if (options->count < MAX_OPTIONS) {
        add_option(options, action)->merit = merit;
        return;
    }
    for (Option *option = worst; option < options->list + MAX_OPTIONS; option++)
        worst = option->merit < worst->merit ? option : worst;
    if (merit > worst->merit) {
        worst->action = action;
        worst->merit = merit;
    }
}

static void tile_options(const Thinker *thinker, const Game *game, Stock *stock, Options *options) {
    Action actions[ACTIONS];
    Options followers;
    for (int index = 0, count = thinker->rules->legal(&game->state, actions); index < count;
         index++) {
        if (repeats_a_rotation(game->drawn, actions[index] % SIDES))
            continue;
        Game placed = *game;
        thinker->rules->step(&placed.state, actions[index]);
        follower_options(thinker, &placed, stock, &followers);
        offer(options, actions[index], best_option(&followers)->merit);
    }
}

static void options(const Thinker *thinker, const State *state, Options *options) {
    const Game *game = (const Game *)state;
    Stock stock;
    take_stock(game, &stock);
    options->scale = SCALE;
    (game->drawn == NO_KIND ? follower_options : tile_options)(thinker, game, &stock, options);
}

/* Nothing is hidden. */
static double imagine(Thinker *thinker, State *state) { return 1; }

static double worth(const Thinker *thinker, const State *state, int seat, float *slopes) {
    const Game *game = (const Game *)state;
    Stock stock;
    Survey survey;
    take_stock(game, &stock);
    survey_board(&game->board, &stock, &survey);
    return outlook(thinker, game, &survey, seat, slopes);
}

const Strategy STRATEGY = {
    .weight_count = sizeof(Weights) / sizeof(float),
    .breadth = 6,
    .horizon = 2,
    .trust = 15,
    .options = options,
    .imagine = imagine,
    .worth = worth,
};
