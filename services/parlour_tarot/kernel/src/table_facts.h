/* The facts that hold in the tricks whichever card the actor plays. */
#pragma once

#include "reading.h"

/* Where the Petit or the Excuse is. */
enum { GONE, HELD, UNSEEN, IN_TRICK, WHEREABOUTS };
/* The sizes of the tables. Honours have a bit for each picture of a suit. */
enum { HONOURS = 16, STAKES = 7, STAGES = 8, MARGINS = 12, MASTERS = 3 };
enum { TRUMPS_HELD = 12, TRUMPS_UNSEEN = 17, TOPS = 4, TRUMP_LEADS = 7, TRUMPERS = 3 };

typedef struct {
    Row seating[TABLES][MOST_PLAYERS][MOST_PLAYERS]; /* the taker's place, and the actor's */
    Row stage[STAGES][WHEREABOUTS];                  /* with the Excuse */
    Row margin[MARGINS][2];
    Row stake[STAKES][2];
    Row led_length[LENGTHS][2], led_honours[HONOURS];
    Row trumps_held[TRUMPS_HELD], trumps_unseen[TRUMPS_UNSEEN], top_trumps[1 << TOPS];
    Row petit[WHEREABOUTS][TRUMP_LEADS];
    Row trumpers[TRUMPERS][TRUMPERS]; /* the foes, and the friends, who may have trumps */
    Row takers_trumps[LENGTHS][LENGTHS];
    Row suit_lengths[LENGTHS][LENGTHS][RUFFS], suit_honours[HONOURS][MASTERS];
} TableWeights;

static inline int stage_of(int tricks_left) {
    static const uint8_t CLASSES[] = {0, 0, 0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7};
    return CLASSES[capped(tricks_left, sizeof CLASSES)];
}

static inline int whereabouts(const Reading *reading, uint64_t trump, bool is_unseen) {
    if (reading->hand.trumps & trump)
        return HELD;
    return is_unseen ? UNSEEN : reading->series->deal.trick.cards.trumps & trump ? IN_TRICK : GONE;
}

/* What share of the remaining points the attack still needs. An oudler that may go to either side
   counts as a half, and each one lowers the target by about seven points. */
static inline int margin_of(const Reading *reading) {
    enum { HALF_POINTS = 182, TARGET_WITH_NO_OUDLER = 114, EACH_HALF_OUDLER = 7 };
    const Series *series = reading->series;
    unsigned attack = reading->is_defender ? reading->foes : ~reading->foes;
    int taken[2] = {0};
    uint64_t trumps[2] = {0};
    trumps[!reading->is_defender] = reading->hand.trumps;
    for (int seat = 0; seat < series->state.players; seat++) {
        const Seat *player = &series->deal.seats[seat];
        taken[has_bit(attack, seat)] += player->half_points;
        trumps[has_bit(attack, seat)] |=
            (player->won_trumps & ~EXCUSE_BIT) | (player->played.trumps & EXCUSE_BIT);
    }
    int halves = 3 + count_bits(trumps[1] & OUDLERS) - count_bits(trumps[0] & OUDLERS);
    int needed = TARGET_WITH_NO_OUDLER - EACH_HALF_OUDLER * halves - taken[1];
    return capped(1 + needed * (MARGINS - 2) / (HALF_POINTS - taken[0] - taken[1]), MARGINS);
}

static inline void describe_trumps(const TableWeights *weights, const Reading *reading,
                                   Facts *facts) {
    const Deal *deal = &reading->series->deal;
    const Seat *taker = &deal->seats[deal->taker];
    uint64_t held = reading->suits[TRUMPS].held, unseen = reading->unseen.trumps;
    int own = count_bits(held), others = count_bits(unseen), tops = 0;
    uint64_t left = held | unseen;
    for (int place = 0; place < TOPS && left; place++, left ^= bit(highest_bit(left)))
        tops |= has_bit(held, highest_bit(left)) << place;
    int lead = capped(TRUMP_LEADS / 2 + own - (others + 1) / 2, TRUMP_LEADS);
    int foes = capped(count_bits(reading->with_trumps & reading->foes), TRUMPERS);
    int friends = capped(count_bits(reading->with_trumps & reading->friends), TRUMPERS);
    int spent = count_bits(taker->played.trumps) - deal->dog_shown * count_bits(deal->dog.trumps);
    int out_of_reach = capped(count_bits(unseen >> taker->ceiling), LENGTHS);
    add_fact(facts, &weights->trumps_held[capped(own, TRUMPS_HELD)]);
    add_fact(facts, &weights->trumps_unseen[capped(others, TRUMPS_UNSEEN)]);
    add_fact(facts, &weights->top_trumps[tops]);
    add_fact(facts, &weights->petit[whereabouts(reading, PETIT_BIT, unseen & PETIT_BIT)][lead]);
    add_fact(facts, &weights->trumpers[foes][friends]);
    add_fact(facts, &weights->takers_trumps[capped(spent / 2 + 1, LENGTHS)][out_of_reach]);
}

static inline void describe_trick(const TableWeights *weights, const Reading *reading,
                                  Facts *facts) {
    const Series *series = reading->series;
    const Trick *trick = &series->deal.trick;
    int to_taker = series->deal.taker - series->state.actor;
    to_taker += to_taker < 0 ? series->state.players : 0;
    Cards at_stake = {trick->cards.plain, trick->cards.trumps & PETIT_BIT};
    int stake = capped((half_points(at_stake, 0) + 2) / 4, STAKES);
    add_fact(facts, &weights->seating[reading->table][to_taker][trick->count]);
    add_fact(facts, &weights->stake[stake][has_bit(reading->friends, trick->winner)]);
    if (trick->led < TRUMPS) {
        const Suit *led = &reading->suits[trick->led];
        add_fact(facts, &weights->led_length[led->unseen_length][trick->best >= PETIT]);
        add_fact(facts, &weights->led_honours[led->unseen >> PIPS]);
    }
}

static inline void describe_table(const TableWeights *weights, const Reading *reading,
                                  Facts *facts) {
    int stage = stage_of(reading->series->hand_size - reading->series->deal.tricks);
    int excuse = whereabouts(reading, EXCUSE_BIT, reading->is_excuse_unseen);
    add_fact(facts, &weights->stage[stage][excuse]);
    add_fact(facts, &weights->margin[margin_of(reading)][stage < STAGES / 2]);
    describe_trick(weights, reading, facts);
    describe_trumps(weights, reading, facts);
    for (const Suit *suit = reading->suits; suit < reading->suits + TRUMPS; suit++) {
        int masters = capped(count_bits(suit->held >> highest_bit(suit->unseen << 1 | 1)), MASTERS);
        add_fact(facts, &weights->suit_lengths[suit->length][suit->unseen_length][suit->foes_ruff]);
        add_fact(facts, &weights->suit_honours[suit->held >> PIPS][masters]);
    }
}
