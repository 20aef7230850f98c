#include "outlook.h"

#include <stdlib.h>

#include "scoring.h"

/* The points that one unit of a prediction stands for. */
static const float REGION_SCALE = 2, SEAT_SCALE = 4;

typedef struct {
    const OutlookWeights *weights;
    const Game *game;
    Stock *stock;
    const Survey *survey;
    const Lesson *lesson;
    int stage;
    float shares[MOST_PLAYERS];    /* what a point of each seat's adds to the lead */
    float returning[MOST_PLAYERS]; /* how many followers each may expect back */
    int rivals_supply[MOST_PLAYERS];
    Facts free_regions;
} Outlook;

/* A region in which a seat has followers, while it is being described. */
typedef struct {
    const RegionWeights *weights;
    const Region *region;
    const Prospect *prospect;
    int seat;
    Facts facts;
} Claim;

static int chance_class(const Prospect *prospect) {
    if (prospect->is_blocked || !prospect->chance)
        return !prospect->is_blocked;
    return 2 + capped((int)(prospect->chance * prospect->chance * (CHANCES - 2)), CHANCES - 2);
}

/* Returns the points that the region would score now. So does `describe_field`. */
static int describe_gaps(const Outlook *outlook, Claim *claim) {
    const RegionWeights *weights = claim->weights;
    const Prospect *prospect = claim->prospect;
    add_fact(&claim->facts, &weights->points[capped(prospect->worth, POINTS)]);
    add_fact(&claim->facts, &weights->gaps[capped(prospect->gaps - 1, GAP_COUNTS)]);
    add_fact(&claim->facts, &weights->chance[chance_class(prospect)]);
    for (int index = 0; index < prospect->gaps && index < LISTED_GAPS; index++) {
        int need = prospect->needs[index], sides = capped(count_bits(bound_sides(need)) - 1, FEW);
        const Supply *supply = supply_for(outlook->stock, need);
        int closing = tile_class(supply->closing[claim->region->feature]);
        add_fact(&claim->facts, &weights->gap[closing][rough_tile_class(supply->fitting)][sides]);
    }
    return prospect->worth;
}

static int describe_field(const Outlook *outlook, Claim *claim) {
    const Survey *survey = outlook->survey;
    const Prospect *prospect = claim->prospect;
    int finished = count_bits(prospect->cities & survey->finished_cities);
    add_fact(&claim->facts, &claim->weights->points[capped(finished, POINTS)]);
    add_fact(&claim->facts, &claim->weights->gaps[capped((prospect->gaps + 2) / 3, GAP_COUNTS)]);
    FOR_EACH_BIT(number, prospect->cities & ~survey->finished_cities) {
        int city = survey->cities[number], chance = chance_class(&survey->prospects[city]);
        uint32_t claims = outlook->game->board.regions[city].claims;
        int holder = !!claims + !!followers_of(claims, claim->seat);
        add_fact(&claim->facts, &outlook->weights->open_city[chance][holder]);
    }
    return EACH_CITY_OF_A_FIELD * finished;
}

/* 1 if the seat alone would score, -1 if only its rivals would, and otherwise 0. */
static int side_of(const Game *game, uint32_t claims, int seat) {
    unsigned holders = majority(game, claims);
    return has_bit(holders, seat) - !!(holders & ~(1u << seat));
}

/* The fact for what the seat would gain or lose if its region were joined to `other`. `tiles` is
   the number of remaining tiles that could join them. */
static const Row *joining(const Outlook *outlook, const Claim *claim, int other, int tiles) {
    const Game *game = outlook->game;
    const Prospect *own = claim->prospect, *met = &outlook->survey->prospects[other];
    uint32_t own_claims = claim->region->claims, met_claims = game->board.regions[other].claims;
    bool is_field = claim->region->feature == FIELD;
    int joiners = capped(highest_bit(tiles), JOINERS);
    int joined = is_field ? field_worth(outlook->survey, own->cities | met->cities)
                          : own->worth + met->worth;
    if (!met_claims)
        return &claim->weights->joining_free[joiners][worth_class(joined - own->worth + is_field)];
    int own_side = side_of(game, own_claims, claim->seat);
    int met_side = side_of(game, met_claims, claim->seat);
    if (own_side > 0 && met_side > 0)
        return &claim->weights->joining_own[joiners];
    int gain = joined * side_of(game, own_claims + met_claims, claim->seat) -
               own->worth * own_side - met->worth * met_side;
    int size = gain ? capped(highest_bit(abs(gain)), GAINS / 2) + 1 : 0;
    return &claim->weights->joining_rivals[joiners][GAINS / 2 + (gain < 0 ? -size : size)];
}

static float region_term(Outlook *outlook, int root, int seat) {
    const Game *game = outlook->game;
    const Survey *survey = outlook->survey;
    Claim claim;
    claim.region = &game->board.regions[root];
    claim.prospect = &survey->prospects[root];
    claim.seat = seat;
    claim.facts.count = 0;
    const RegionWeights *weights = claim.weights =
        &outlook->weights->regions[claim.region->feature - FIELD];
    int own = followers_of(claim.region->claims, seat), most = 0;
    for (int rival = 0; rival < game->state.players; rival++)
        if (rival != seat && followers_of(claim.region->claims, rival) > most)
            most = followers_of(claim.region->claims, rival);
    int supply = capped(game->supplies[seat], SUPPLIES);
    add_fact(&claim.facts, &weights->stage[outlook->stage]);
    add_fact(&claim.facts, &weights->standing[capped(own - most + 1, STANDINGS)][most > 0]);
    add_fact(&claim.facts, &weights->supply[supply][seat == game->mover]);
    add_fact(&claim.facts,
             &weights->rivals_supply[capped(outlook->rivals_supply[seat], FEW)][own > 1]);
    bool is_field = claim.region->feature == FIELD;
    int points = is_field ? describe_field(outlook, &claim) : describe_gaps(outlook, &claim);
    outlook->returning[seat] += is_field ? 0 : own * claim.prospect->chance;
    FOR_EACH_BIT(index, claim.prospect->meetings) {
        const Meeting *meeting = &survey->meetings[index];
        int other = meeting->one == root ? meeting->other : meeting->one;
        add_fact(&claim.facts, joining(outlook, &claim, other, meeting->tiles));
    }
    float share = outlook->shares[seat];
    return share * (own >= most ? points : 0) +
           weigh_facts(&weights->head, &claim.facts, share * REGION_SCALE, outlook->lesson);
}

/* A region with no follower is an opening for whoever moves next, unless it is very small. */
static void note_free_region(Outlook *outlook, int root) {
    static const int LEAST_WORTH[] = {[FIELD] = 3, [ROAD] = 2, [CITY] = 1};
    const Prospect *prospect = &outlook->survey->prospects[root];
    int feature = outlook->game->board.regions[root].feature;
    if (feature == CLOISTER || (feature == FIELD && !outlook->game->farmers) || !prospect->gaps ||
        prospect->worth < LEAST_WORTH[feature])
        return;
    int worth = worth_class(prospect->worth - LEAST_WORTH[feature] + 1);
    int chance = chance_class(prospect), gaps = capped(prospect->gaps - 1, FEW);
    int ease = feature == FIELD ? 0 : (chance > 1) + (chance == CHANCES - 1);
    add_fact(&outlook->free_regions,
             &outlook->weights->seat.free_region[feature - FIELD][worth][gaps][ease]);
}

static float seat_term(const Outlook *outlook, int seat) {
    const SeatWeights *weights = &outlook->weights->seat;
    const Game *game = outlook->game;
    int place = (seat + game->state.players - game->mover) % game->state.players;
    int players = count_bits(game->seated), is_next = !place;
    Facts facts;
    facts.count = 0;
    add_fact(&facts, &weights->stage[outlook->stage][place < game->deck_size % players]);
    add_fact(&facts, &weights->supply[game->supplies[seat]][is_next]);
    add_fact(&facts,
             &weights->rivals_supply[capped(outlook->rivals_supply[seat], SUPPLIES)][is_next]);
    add_fact(&facts, &weights->returning[capped((int)(2 * outlook->returning[seat]), RETURNS)]);
    add_fact(&facts, &weights->cloisters[outlook->stock->cloisters]);
    add_fact(&facts, &weights->players[capped(players - 2, FEW)]);
    add_fact(&facts, &weights->farmers[game->farmers]);
    for (int index = 0; index < outlook->free_regions.count; index++)
        add_fact(&facts, outlook->free_regions.rows[index]);
    return weigh_facts(&weights->head, &facts, outlook->shares[seat] * SEAT_SCALE, outlook->lesson);
}

VECTORISED float outlook(const OutlookWeights *weights, const Game *game, Stock *stock,
                         const Survey *survey, int seat, const Lesson *lesson) {
    Outlook outlook = {weights, game, stock, survey, lesson, stage_of(game)};
    unsigned rivals = game->seated & ~(1u << seat);
    float lead = 0;
    FOR_EACH_BIT(each, rivals | 1u << seat) {
        outlook.shares[each] = each == seat ? 1 : -1.0f / count_bits(rivals);
        outlook.rivals_supply[each] = rivals_supply(game, each);
        lead += outlook.shares[each] * game->totals[each];
    }
    if (game->state.actor == OVER)
        return lead;
    for (const uint8_t *root = survey->roots; root < survey->roots + survey->root_count; root++) {
        uint32_t claims = game->board.regions[*root].claims;
        if (!claims)
            note_free_region(&outlook, *root);
        /* The lowest bit of each seat's count stands for all of them. */
        FOR_EACH_BIT(shift, (claims | claims >> 1 | claims >> 2) & 0x11111)
            lead += region_term(&outlook, *root, shift / 4);
    }
    FOR_EACH_BIT(each, game->seated)
        lead += seat_term(&outlook, each);
    return lead;
}
