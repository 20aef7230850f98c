#include "outlook.h"

#include "scoring.h"

/* Weights for each point are scaled by this, so that all are of about one size. */
static const float A_POINT = 0.2f;

typedef struct {
    const Thinker *thinker;
    const Weights *weights;
    const Game *game;
    const Survey *survey;
    float *slopes;
    int stage;
    float shares[MOST_PLAYERS]; /* what a point of each seat's adds to the lead */
    float lead;
} Outlook;

static int stage_of(const Game *game) {
    static const int FIRST_TURNS[STAGES] = {0, 1, 2, 4, 7, 12, 18, 26};
    int turns = game->deck_size / count_bits(game->seated), stage = STAGES - 1;
    while (turns < FIRST_TURNS[stage])
        stage--;
    return stage;
}

static void add(Outlook *outlook, const float *weight, float amount) {
    outlook->lead += weigh(outlook->thinker, weight, amount, outlook->slopes);
}

static void add_pair(Outlook *outlook, const float weights[2], float share, int points) {
    add(outlook, &weights[0], share);
    add(outlook, &weights[1], share * points * A_POINT);
}

static float share_of(const Outlook *outlook, unsigned seats) {
    float share = 0;
    FOR_EACH_BIT(seat, seats)
        share += outlook->shares[seat];
    return share;
}

static int chance_class(const Prospect *prospect) {
    if (prospect->is_blocked || !prospect->chance)
        return !prospect->is_blocked;
    return 2 + capped((int)(prospect->chance * prospect->chance * (CHANCES - 2)), CHANCES - 2);
}

static void add_field(Outlook *outlook, int root, float share) {
    const Survey *survey = outlook->survey;
    const Region *regions = outlook->game->board.regions;
    int points = 0, gaps = capped((survey->prospects[root].gaps + 2) / 3, GAP_COUNTS);
    FOR_EACH_BIT(number, survey->prospects[root].cities) {
        int city = survey->cities[number], chance = chance_class(&survey->prospects[city]);
        if (regions[city].openings)
            add(outlook,
                &outlook->weights->open_city[outlook->stage][chance][!regions[city].claims], share);
        else
            points += EACH_CITY_OF_A_FIELD;
    }
    outlook->lead += share * points;
    add_pair(outlook, outlook->weights->field[outlook->stage][gaps], share, points);
}

static void add_region(Outlook *outlook, int root) {
    const Weights *weights = outlook->weights;
    const Game *game = outlook->game;
    const Region *region = &game->board.regions[root];
    const Prospect *prospect = &outlook->survey->prospects[root];
    int feature = region->feature, stage = outlook->stage, chance = chance_class(prospect);
    for (int seat = 0; seat < game->state.players; seat++) {
        int followers = followers_of(region->claims, seat);
        if (followers && feature == FIELD)
            add(outlook, &weights->field_followers[stage][capped(followers - 1, SUPPLIES)],
                outlook->shares[seat]);
        else if (followers)
            add(outlook,
                &weights
                     ->follower[feature][stage / 2][chance][capped(game->supplies[seat], SUPPLIES)],
                outlook->shares[seat] * followers);
    }
    unsigned holders = majority(game, region->claims);
    float share = share_of(outlook, holders);
    if (feature == FIELD) {
        add_field(outlook, root, share);
        return;
    }
    int points = region_points(region), is_next = has_bit(holders, game->mover);
    int gaps = capped((feature == CLOISTER ? region->openings : prospect->gaps) - 1, GAP_COUNTS);
    outlook->lead += share * points;
    add_pair(outlook, weights->by_stage[feature][stage][chance], share, points);
    add_pair(outlook, weights->by_gaps[feature][gaps][chance], share, points);
    add_pair(outlook, weights->by_turn[feature][is_next][chance], share, points);
}

/* Roughly what some fields will score together, if half of their open cities are finished. */
static float field_worth(const Outlook *outlook, uint64_t cities) {
    float worth = 0;
    FOR_EACH_BIT(number, cities)
        worth += outlook->game->board.regions[outlook->survey->cities[number]].openings ? 0.5f : 1;
    return EACH_CITY_OF_A_FIELD * worth;
}

/* What each seat would gain or lose if the regions were joined. */
static void add_meeting(Outlook *outlook, const Meeting *meeting) {
    const Game *game = outlook->game;
    const Region *one = &game->board.regions[meeting->one];
    const Region *other = &game->board.regions[meeting->other];
    if (!one->claims || !other->claims)
        return;
    uint64_t beside_one = outlook->survey->prospects[meeting->one].cities;
    uint64_t beside_other = outlook->survey->prospects[meeting->other].cities;
    bool is_field = one->feature == FIELD;
    float first = is_field ? field_worth(outlook, beside_one) : region_points(one);
    float second = is_field ? field_worth(outlook, beside_other) : region_points(other);
    float joined = is_field ? field_worth(outlook, beside_one | beside_other) : first + second;
    unsigned of_first = majority(game, one->claims), of_second = majority(game, other->claims);
    unsigned of_joined = majority(game, one->claims + other->claims);
    int tiles = capped(highest_bit(meeting->tiles), JOINERS);
    FOR_EACH_BIT(seat, of_first | of_second | of_joined) {
        float gain = joined * has_bit(of_joined, seat) - first * has_bit(of_first, seat) -
                     second * has_bit(of_second, seat);
        add(outlook, &outlook->weights->joining[one->feature][outlook->stage / 2][tiles][gain > 0],
            outlook->shares[seat] * gain * 2 * A_POINT);
    }
}

float outlook(const Thinker *thinker, const Game *game, const Survey *survey, int seat,
              float *slopes) {
    const Weights *weights = (const Weights *)thinker->weights;
    Outlook outlook = {thinker, weights, game, survey, slopes, stage_of(game), {0}, 0};
    unsigned rivals = game->seated & ~(1u << seat);
    FOR_EACH_BIT(each, rivals | 1u << seat) {
        outlook.shares[each] = each == seat ? 1 : -1.0f / count_bits(rivals);
        outlook.lead += outlook.shares[each] * game->totals[each];
        if (game->state.actor != OVER)
            add(&outlook,
                &weights->supply[outlook.stage][each == game->mover][game->supplies[each]],
                outlook.shares[each] * 3);
    }
    if (game->state.actor == OVER)
        return outlook.lead;
    for (int index = 0; index < survey->held_count; index++)
        if (game->board.regions[survey->held[index]].claims)
            add_region(&outlook, survey->held[index]);
    for (int index = 0; index < survey->meeting_count; index++)
        add_meeting(&outlook, &survey->meetings[index]);
    return outlook.lead;
}
