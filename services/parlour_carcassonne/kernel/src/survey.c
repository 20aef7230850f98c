#include "survey.h"

#include "parlour/kernel/network.h"
#include "scoring.h"

/* A region at a gap, with the place on the gap's rim at which a tile there would meet it. */
typedef struct {
    int root, place;
} End;

typedef struct {
    const Board *board;
    Stock *stock;
    Survey *survey;
    uint8_t roots[ALL_SEGMENTS];
    bool is_held[ALL_SEGMENTS]; /* by root: it has followers, or is on the last tile */
} Surveyor;

static void note_meeting(Survey *survey, int one, int other, int tiles) {
    uint64_t known = survey->prospects[one].meetings & survey->prospects[other].meetings;
    if (known) {
        survey->meetings[lowest_bit(known)].tiles += tiles;
    } else if (tiles && survey->meeting_count < MAX_MEETINGS) {
        survey->prospects[one].meetings |= bit(survey->meeting_count);
        survey->prospects[other].meetings |= bit(survey->meeting_count);
        survey->meetings[survey->meeting_count++] = (Meeting){one, other, tiles};
    }
}

static void note_gap(Surveyor *surveyor, int root, int gap, int feature) {
    Prospect *prospect = &surveyor->survey->prospects[root];
    int need = surveyor->board->gaps[gap].need;
    const Supply *supply = supply_for(surveyor->stock, need);
    bool is_new = !prospect->gaps | (prospect->last_gap != gap);
    prospect->last_gap = (uint8_t)gap;
    if (feature == FIELD) {
        prospect->gaps += is_new & (supply->fitting > 0);
    } else if (is_new) {
        if (prospect->gaps < LISTED_GAPS)
            prospect->needs[prospect->gaps] = (uint8_t)need;
        prospect->gaps++;
        prospect->chance *= surveyor->stock->chances[supply->closing[feature]];
        prospect->is_blocked |= !supply->fitting;
    }
}

static void note_meetings(Surveyor *surveyor, int need, const End *ends, int count) {
    const Region *regions = surveyor->board->regions;
    const bool *is_held = surveyor->is_held;
    for (const End *one = ends; one < ends + count; one++)
        for (const End *other = ends; other < ends + count && is_held[one->root]; other++)
            if ((one->root < other->root || !is_held[other->root]) &&
                regions[one->root].feature == regions[other->root].feature)
                note_meeting(surveyor->survey, one->root, other->root,
                             count_joiners(surveyor->stock, need, one->place, other->place));
}

static void survey_gap(Surveyor *surveyor, int index) {
    const Board *board = surveyor->board;
    const Gap *gap = &board->gaps[index];
    End ends[RIM];
    int count = 0;
    FOR_EACH_BIT(shift, bound_sides(gap->need)) {
        int side = shift / 2, code = side_code(gap->need, side), reach = code == ROAD;
        for (int lane = 1 - reach; lane <= 1 + reach; lane++) {
            int root = surveyor->roots[segment_met(board, gap, side, lane)];
            ends[count++] = (End){root, LANES * side + lane};
            note_gap(surveyor, root, index, lane == 1 ? code : FIELD);
        }
    }
    if (without_lowest(bound_sides(gap->need)))
        note_meetings(surveyor, gap->need, ends, count);
}

static void survey_cloister(Surveyor *surveyor, int index) {
    const Board *board = surveyor->board;
    int root = cloister_root(board, index), square = board->tiles[board->cloisters[index]].square;
    if (!surveyor->is_held[root])
        return;
    for (int gap = find_gap(board, square - WIDTH - 1);
         gap < board->gap_count && board->gaps[gap].square <= square + WIDTH + 1; gap++)
        if (are_near(board->gaps[gap].square, square))
            note_gap(surveyor, root, gap, CLOISTER);
}

static void survey_fields(Surveyor *surveyor) {
    const Board *board = surveyor->board;
    Survey *survey = surveyor->survey;
    uint8_t numbers[ALL_SEGMENTS] = {0}; /* a city's, from 1 */
    for (const Tile *tile = board->tiles; tile < board->tiles + board->tile_count; tile++)
        FOR_EACH_BIT(border, face_of(tile)->borders) {
            int field = surveyor->roots[tile->first + border / MAX_SEGMENTS];
            int city = surveyor->roots[tile->first + border % MAX_SEGMENTS];
            if (!numbers[city]) {
                survey->finished_cities |=
                    board->regions[city].openings ? 0 : bit(survey->city_count);
                survey->cities[survey->city_count++] = (uint8_t)city;
                numbers[city] = (uint8_t)survey->city_count;
            }
            survey->prospects[field].cities |= bit(numbers[city] - 1);
        }
}

/* Lists every root, with an empty prospect. */
static void find_roots(Surveyor *surveyor) {
    const Board *board = surveyor->board;
    Survey *survey = surveyor->survey;
    int count = 0;
    for (int segment = 0; segment < board->segment_count; segment++) {
        int root = surveyor->roots[segment] = (uint8_t)root_of(board, segment);
        survey->roots[count] = (uint8_t)root;
        count += root == segment;
    }
    survey->root_count = count;
    for (const uint8_t *root = survey->roots; root < survey->roots + count; root++) {
        survey->prospects[*root] = (Prospect){.chance = 1};
        surveyor->is_held[*root] = board->regions[*root].claims;
    }
    int last = board->tiles[board->tile_count - 1].first;
    for (int segment = last; segment < board->segment_count; segment++)
        surveyor->is_held[surveyor->roots[segment]] = true;
}

/* Notes each region's worth, and drops the roots of those that no follower will ever want. */
static void value_regions(const Surveyor *surveyor) {
    Survey *survey = surveyor->survey;
    int count = 0;
    for (int index = 0; index < survey->root_count; index++) {
        int root = survey->roots[count] = survey->roots[index];
        const Region *region = &surveyor->board->regions[root];
        Prospect *prospect = &survey->prospects[root];
        prospect->worth = (uint8_t)(region->feature == FIELD ? field_worth(survey, prospect->cities)
                                                             : region_points(region));
        count += surveyor->is_held[root] | ((prospect->gaps > 0) & (prospect->worth > 0));
    }
    survey->root_count = count;
}

VECTORISED void survey_board(const Board *board, Stock *stock, Survey *survey) {
    Surveyor surveyor = {.board = board, .stock = stock, .survey = survey};
    survey->city_count = survey->meeting_count = 0;
    survey->finished_cities = 0;
    find_roots(&surveyor);
    for (int gap = 0; gap < board->gap_count; gap++)
        survey_gap(&surveyor, gap);
    for (int index = 0; index < board->cloister_count; index++)
        survey_cloister(&surveyor, index);
    survey_fields(&surveyor);
    value_regions(&surveyor);
}
