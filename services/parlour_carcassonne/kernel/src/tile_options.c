#include "tile_options.h"

#include <string.h>

#include "scoring.h"

/* A square beside a gap, and the regions with followers that wait there. */
typedef struct {
    int need, count;
    uint8_t roots[SIDES + CLOISTERS];
} Neighbour;

/* What the actor knows of the board, and of the gap that it is looking at. */
typedef struct {
    const TileWeights *weights;
    const Game *game;
    Stock stock;
    Survey survey;
    uint8_t farmers[ALL_SEGMENTS]; /* by a city's root, who holds the fields beside it */
    const Gap *gap;
    uint8_t met[SIDES][LANES]; /* the root at each place on a bound side */
    Neighbour neighbours[SIDES];
} Site;

/* The regions that one segment of the tile would join, and what they would be together. */
typedef struct {
    int count, sides;
    uint8_t roots[RIM];
    int points, openings, holder, farmers;
    bool is_contest; /* different seats hold them now */
    uint32_t claims;
    uint64_t cities, lacked; /* beside any of the fields, and not beside one that has followers */
} Joined;

static int holder_of(const Game *game, uint32_t claims) {
    unsigned seats = claims ? majority(game, claims) : 0, own = 1u << game->mover;
    return (seats & own ? OWN : FREE) | (seats & ~own ? RIVALS : FREE);
}

static Neighbour read_neighbour(const Board *board, int square) {
    Neighbour neighbour = {0};
    int index = find_gap(board, square);
    if (index == board->gap_count || board->gaps[index].square != square)
        return neighbour;
    neighbour.need = board->gaps[index].need;
    for (int side = 0; side < SIDES; side++)
        if (side_code(neighbour.need, side) >= ROAD) {
            int root = root_of(board, segment_met(board, &board->gaps[index], side, 1));
            neighbour.roots[neighbour.count] = (uint8_t)root;
            neighbour.count += !!board->regions[root].claims;
        }
    for (int each = 0; each < board->cloister_count; each++)
        if (board->regions[cloister_root(board, each)].claims &&
            are_near(square, board->tiles[board->cloisters[each]].square))
            neighbour.roots[neighbour.count++] = (uint8_t)cloister_root(board, each);
    return neighbour;
}

static void visit(Site *site, const Gap *gap) {
    const Board *board = &site->game->board;
    site->gap = gap;
    for (int side = 0; side < SIDES; side++) {
        if (!side_code(gap->need, side))
            site->neighbours[side] = read_neighbour(board, gap->square + STEPS[side]);
        else
            for (int lane = 0; lane < LANES; lane++)
                site->met[side][lane] =
                    (uint8_t)root_of(board, segment_met(board, gap, side, lane));
    }
}

static void join(const Site *site, Joined *joined, int root) {
    for (int index = 0; index < joined->count; index++)
        if (joined->roots[index] == root)
            return;
    const Region *region = &site->game->board.regions[root];
    const Prospect *prospect = &site->survey.prospects[root];
    joined->roots[joined->count++] = (uint8_t)root;
    joined->points += prospect->worth;
    joined->openings += region->openings;
    joined->farmers |= site->farmers[root];
    joined->cities |= prospect->cities;
    if (!region->claims)
        return;
    joined->is_contest |= joined->holder && joined->holder != holder_of(site->game, region->claims);
    joined->holder = holder_of(site->game, joined->claims += region->claims);
    joined->lacked |= ~prospect->cities;
}

static int outcome_of(const Joined *joined) {
    return joined->is_contest && joined->holder ? WON + joined->holder - OWN : joined->holder;
}

static void describe_field(const Site *site, const Joined *joined, bool adds_city, Facts *facts) {
    uint64_t gained = joined->claims ? joined->cities & joined->lacked : joined->cities;
    int gain = capped((field_worth(&site->survey, gained) + 2) / 3, WORTHS);
    if (site->game->farmers && (gain || adds_city))
        add_fact(facts, &site->weights->field[outcome_of(joined)][gain][adds_city]);
}

static void describe_road_or_city(const TileWeights *weights, const Segment *segment,
                                  const Joined *joined, Facts *facts) {
    int change = segment->openings - 2 * joined->sides, is_city = segment->feature == CITY;
    int openings = capped(joined->openings + change, OPENINGS);
    int worth = worth_class(joined->points + 1 + segment->pennants);
    add_fact(facts, &weights->joined[is_city][outcome_of(joined)][worth][openings]);
    add_fact(facts, &weights->change[is_city][joined->holder][capped(change + 2, CHANGES)]);
    if (joined->farmers)
        add_fact(facts, &weights->farmed_city[joined->farmers][!openings]);
}

/* How a free side of the tile changes what fits on the square beside it. */
static void describe_side(Site *site, int side, int code, int holder, Facts *facts) {
    const TileWeights *weights = site->weights;
    const Neighbour *neighbour = &site->neighbours[side];
    const Supply *before = supply_for(&site->stock, neighbour->need);
    const Supply *after = supply_for(&site->stock, neighbour->need | code << 2 * opposite(side));
    if (code != FIELD)
        add_fact(facts, &weights->open_end[code == CITY][holder][tile_class(after->closing[code])]);
    for (const uint8_t *root = neighbour->roots; root < neighbour->roots + neighbour->count;
         root++) {
        const Region *region = &site->game->board.regions[*root];
        int feature = region->feature, is_own = holder_of(site->game, region->claims) & OWN;
        int size = worth_class(site->survey.prospects[*root].worth) / 2;
        int wide = tile_class(before->closing[feature]) / 2;
        int narrow = rough_tile_class(after->closing[feature]);
        add_fact(facts, &weights->near_region[feature - ROAD][is_own][code - FIELD][size]);
        add_fact(facts, &weights->narrowing[is_own][wide][narrow][size]);
    }
}

static void describe_cloisters(const Site *site, Facts *facts) {
    const Board *board = &site->game->board;
    for (int each = 0; each < board->cloister_count; each++) {
        const Region *region = &board->regions[cloister_root(board, each)];
        int square = board->tiles[board->cloisters[each]].square;
        if (region->claims && are_near(site->gap->square, square)) {
            int is_own = holder_of(site->game, region->claims) & OWN;
            add_fact(facts, &site->weights->near_cloister[is_own][region->openings - 1]);
        }
    }
}

static void describe_face(Site *site, const Face *face, Facts *facts) {
    unsigned bound = bound_sides(site->gap->need);
    Joined joined[MAX_SEGMENTS] = {0};
    FOR_EACH_BIT(shift, bound) {
        joined[face->lanes[shift / 2][1]].sides++;
        for (int lane = 0; lane < LANES; lane++)
            join(site, &joined[face->lanes[shift / 2][lane]], site->met[shift / 2][lane]);
    }
    for (int number = 0; number < face->count; number++) {
        const Segment *segment = &face->segments[number];
        if (segment->feature == CLOISTER)
            add_fact(facts, &site->weights->cloister[count_bits(bound) - 1]);
        else if (segment->feature == FIELD)
            describe_field(site, &joined[number], cities_beside(face, number), facts);
        else
            describe_road_or_city(site->weights, segment, &joined[number], facts);
    }
    for (int side = 0; side < SIDES; side++)
        if (!side_code(site->gap->need, side))
            describe_side(site, side, side_code(face->outline, side),
                          joined[face->lanes[side][1]].holder, facts);
    describe_cloisters(site, facts);
}

static void note_farmers(Site *site) {
    const Survey *survey = &site->survey;
    for (const uint8_t *root = survey->roots; root < survey->roots + survey->root_count; root++) {
        int holder = holder_of(site->game, site->game->board.regions[*root].claims);
        FOR_EACH_BIT(number, holder ? survey->prospects[*root].cities : 0)
            site->farmers[survey->cities[number]] |= holder;
    }
}

static bool repeats_a_rotation(const Face *faces, int turns) {
    return turns >= 2 ? faces[turns - 2].outline == faces[turns].outline
                      : turns && faces[0].outline == faces[1].outline;
}

VECTORISED void tile_options(const TileWeights *weights, const Game *game, Options *options) {
    const Kind *kind = &kinds[game->drawn];
    Site site;
    site.weights = weights;
    site.game = game;
    memset(site.farmers, 0, sizeof site.farmers);
    take_stock(game, &site.stock);
    survey_board(&game->board, &site.stock, &site.survey);
    note_farmers(&site);
    add_fact(&options->facts, &weights->stage[stage_of(game)]);
    add_fact(&options->facts,
             &weights->supply[capped(game->supplies[game->mover], SUPPLIES)]
                             [capped(rivals_supply(game, game->mover), RIVALS_SUPPLIES)]);
    for (int index = 0; index < game->board.gap_count; index++) {
        unsigned fitting = kind->fitting_turns[game->board.gaps[index].need];
        if (fitting)
            visit(&site, &game->board.gaps[index]);
        FOR_EACH_BIT(turns, fitting)
            if (!repeats_a_rotation(kind->faces, turns) && options->count < MAX_OPTIONS)
                describe_face(&site, &kind->faces[turns],
                              &add_option(options, SIDES * index + turns, &weights->head)->facts);
    }
}
