#include "survey.h"

#include <stdlib.h>
#include <string.h>

/* A region at a gap, with the side and the lane by which a tile there would meet it. */
typedef struct {
    int root, side, lane;
} End;

typedef struct {
    const Board *board;
    Stock *stock;
    Survey *survey;
    uint8_t roots[ALL_SEGMENTS];
    bool is_held[ALL_SEGMENTS];
} Surveyor;

void take_stock(const Game *game, Stock *stock) {
    memset(stock, 0, sizeof *stock);
    for (int index = 0; index < game->deck_size; index++) {
        stock->kinds |= 1u << game->deck[index];
        stock->counts[game->deck[index]]++;
    }
    float misses = 1, each_misses = 1 - 1.0f / count_bits(game->seated);
    for (int tiles = 0; tiles <= TILES; tiles++, misses *= each_misses)
        stock->chances[tiles] = 1 - misses;
}

/* A bit for each feature that the face carries on from a bound side to a free one. */
static unsigned features_carried(const Face *face, int need) {
    unsigned segments[2] = {0}, features = 0;
    for (int side = 0; side < SIDES; side++)
        segments[!side_code(need, side)] |= 1u << face->lanes[side][1];
    FOR_EACH_BIT(segment, segments[0] & segments[1])
        features |= 1u << face->segments[segment].feature;
    return features;
}

static const Supply *supply_for(Stock *stock, int need) {
    Supply *supply = &stock->supplies[need];
    if (supply->is_counted)
        return supply;
    supply->is_counted = true;
    FOR_EACH_BIT(kind, stock->kinds) {
        unsigned closed = 0, fitting = kinds[kind].fitting_turns[need];
        FOR_EACH_BIT(turns, fitting)
            closed |= ~features_carried(&kinds[kind].faces[turns], need);
        supply->fitting += fitting ? stock->counts[kind] : 0;
        for (int feature = ROAD; feature <= CITY; feature++)
            supply->closing[feature] += has_bit(closed, feature) ? stock->counts[kind] : 0;
    }
    return supply;
}

static int joining_tiles(const Stock *stock, int need, End one, End other) {
    int tiles = 0;
    FOR_EACH_BIT(kind, stock->kinds) {
        bool joins = false;
        FOR_EACH_BIT(turns, kinds[kind].fitting_turns[need]) {
            const Face *face = &kinds[kind].faces[turns];
            joins |= face->lanes[one.side][one.lane] == face->lanes[other.side][other.lane];
        }
        tiles += joins ? stock->counts[kind] : 0;
    }
    return tiles;
}

static void note_meeting(Survey *survey, int one, int other, int tiles) {
    Meeting *meeting = survey->meetings, *end = meeting + survey->meeting_count;
    while (meeting < end && (meeting->one != one || meeting->other != other))
        meeting++;
    if (meeting < end)
        meeting->tiles += tiles;
    else if (tiles && survey->meeting_count < MAX_MEETINGS)
        survey->meetings[survey->meeting_count++] = (Meeting){one, other, tiles};
}

static void note_gap(Surveyor *surveyor, int root, int gap) {
    Prospect *prospect = &surveyor->survey->prospects[root];
    if (prospect->gaps && prospect->last_gap == gap)
        return;
    const Supply *supply = supply_for(surveyor->stock, surveyor->board->gaps[gap].need);
    int feature = surveyor->board->regions[root].feature;
    int tiles = feature == CLOISTER ? supply->fitting : supply->closing[feature];
    prospect->gaps++;
    prospect->last_gap = (uint8_t)gap;
    prospect->chance *= surveyor->stock->chances[tiles];
    prospect->is_blocked |= !supply->fitting;
}

static void survey_gap(Surveyor *surveyor, int index) {
    const Board *board = surveyor->board;
    const Gap *gap = &board->gaps[index];
    End ends[SIDES * LANES];
    int count = 0;
    for (int side = 0; side < SIDES; side++) {
        int code = side_code(gap->need, side), reach = code == ROAD;
        const Tile *tile = &board->tiles[gap->beside[side]];
        for (int lane = 1 - reach; code && lane <= 1 + reach; lane++) {
            int root =
                surveyor->roots[tile->first + face_of(tile)->lanes[opposite(side)][2 - lane]];
            if (surveyor->is_held[root])
                ends[count++] = (End){root, side, lane};
            if (surveyor->is_held[root] || code == CITY)
                note_gap(surveyor, root, index);
        }
    }
    for (const End *one = ends; one < ends + count; one++)
        for (const End *other = ends; other < ends + count; other++)
            if (one->root < other->root && one->side != other->side &&
                board->regions[one->root].feature == board->regions[other->root].feature)
                note_meeting(surveyor->survey, one->root, other->root,
                             joining_tiles(surveyor->stock, gap->need, *one, *other));
}

static void survey_cloister(Surveyor *surveyor, int index) {
    const Board *board = surveyor->board;
    int root = cloister_root(board, index), square = board->tiles[board->cloisters[index]].square;
    if (!surveyor->is_held[root])
        return;
    for (int gap = find_gap(board, square - WIDTH - 1);
         gap < board->gap_count && board->gaps[gap].square <= square + WIDTH + 1; gap++)
        if (abs(x_of(board->gaps[gap].square) - x_of(square)) <= 1)
            note_gap(surveyor, root, gap);
}

static void survey_fields(Surveyor *surveyor) {
    const Board *board = surveyor->board;
    Survey *survey = surveyor->survey;
    uint8_t numbers[ALL_SEGMENTS] = {0}; /* a city's, from 1 */
    for (const Tile *tile = board->tiles; tile < board->tiles + board->tile_count; tile++) {
        const Face *face = face_of(tile);
        for (int segment = 0; segment < face->count; segment++) {
            int field = surveyor->roots[tile->first + segment];
            FOR_EACH_BIT(border, surveyor->is_held[field] * face->segments[segment].borders) {
                int city = surveyor->roots[tile->first + border];
                if (!numbers[city]) {
                    survey->cities[survey->city_count++] = (uint8_t)city;
                    numbers[city] = (uint8_t)survey->city_count;
                }
                survey->prospects[field].cities |= bit(numbers[city] - 1);
            }
        }
    }
}

void survey_board(const Board *board, Stock *stock, Survey *survey) {
    Surveyor surveyor = {.board = board, .stock = stock, .survey = survey};
    int last = board->tiles[board->tile_count - 1].first;
    survey->held_count = survey->city_count = survey->meeting_count = 0;
    for (int segment = 0; segment < board->segment_count; segment++) {
        int root = surveyor.roots[segment] = (uint8_t)root_of(board, segment);
        survey->prospects[segment] = (Prospect){.chance = 1};
        if ((board->regions[root].claims || segment >= last) && !surveyor.is_held[root]) {
            surveyor.is_held[root] = true;
            survey->held[survey->held_count++] = (uint8_t)root;
        }
    }
    for (int gap = 0; gap < board->gap_count; gap++)
        survey_gap(&surveyor, gap);
    for (int index = 0; index < board->cloister_count; index++)
        survey_cloister(&surveyor, index);
    survey_fields(&surveyor);
}
