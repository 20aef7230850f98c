/* What the actor knows in the tricks, before it looks at any one card. */
#pragma once

#include "card_options.h"
#include "scoring.h"

typedef struct {
    const Series *series;
    Cards hand, unseen;
    int role, table, stage, petit, own_trumps, unseen_trumps, stake;
    /* Each has a bit for each seat. An unknown partner is taken for a defender. */
    unsigned friends, foes, later, with_trumps, voids[TRUMPS];
} Reading;

/* The few are told apart, and the many are not. */
static inline int length_class(int count) {
    static const uint8_t CLASSES[] = {0, 1, 2, 3, 3, 4, 4, 4, 5};
    return CLASSES[capped(count, sizeof CLASSES)];
}

static inline int stage_of(int tricks_left) {
    return tricks_left < 4 ? tricks_left - 1 : tricks_left < 7 ? 3 : tricks_left < 13 ? 4 : 5;
}

static inline void read_cards(Reading *reading) {
    const Deal *deal = &reading->series->deal;
    int actor = reading->series->state.actor;
    Cards seen = reading->hand = deal->seats[actor].hand;
    seen = join(seen, actor == deal->taker ? deal->discard : (Cards){0, deal->discard.trumps});
    uint32_t voids = 0; /* a byte for each suit: the product moves each bit to its own byte */
    for (int seat = 0; seat < reading->series->state.players; seat++) {
        const Seat *player = &deal->seats[seat];
        seen = join(seen, player->played);
        reading->with_trumps |= (unsigned)!!player->ceiling << seat;
        voids |= ((player->voids & 15) * 0x204081u & 0x01010101u) << seat;
    }
    Cards unseen = reading->unseen = without((Cards){ALL_PLAIN, ALL_TRUMPS}, seen);
    reading->with_trumps = unseen.trumps ? reading->with_trumps : 0;
    for (int suit = 0; suit < TRUMPS; suit++)
        reading->voids[suit] = unseen.plain & plain_suit(suit) ? voids >> 8 * suit & 0xff : ~0u;
    reading->own_trumps = length_class(count_bits(reading->hand.trumps & ALL_TRUMPS));
    reading->unseen_trumps = capped((count_bits(unseen.trumps) + 2) / 3, LENGTHS);
    reading->petit = reading->hand.trumps & PETIT_BIT       ? PETIT_HELD
                     : unseen.trumps & PETIT_BIT            ? PETIT_UNSEEN
                     : deal->trick.cards.trumps & PETIT_BIT ? PETIT_IN_TRICK
                                                            : PETIT_GONE;
}

static inline void read_sides(Reading *reading) {
    const Series *series = reading->series;
    const Deal *deal = &series->deal;
    int actor = series->state.actor, players = series->state.players;
    bool is_unknown = deal->called != NO_CARD && holds(reading->unseen, deal->called) &&
                      !(deal->dog_shown && holds(deal->dog, deal->called));
    unsigned attack = is_unknown ? 1u << deal->taker : attackers(series);
    unsigned others = (1u << players) - 1 - (1u << actor);
    reading->role = actor == deal->taker ? TAKER : has_bit(attack, actor) ? PARTNER : DEFENDER;
    reading->table = players - FEWEST_PLAYERS + is_unknown;
    reading->friends = others & (reading->role == DEFENDER ? ~attack : attack);
    reading->foes = others ^ reading->friends;
    unsigned following = ((1u << (players - 1 - deal->trick.count)) - 1) << (actor + 1);
    reading->later = (following | following >> players) & others;
}

static inline Reading read_table(const Series *series) {
    const Trick *trick = &series->deal.trick;
    Reading reading = {.series = series};
    read_cards(&reading);
    read_sides(&reading);
    reading.stage = stage_of(series->hand_size - series->deal.tricks);
    Cards at_stake = {trick->cards.plain, trick->cards.trumps & PETIT_BIT};
    reading.stake = capped((half_points(at_stake, 0) + 2) / 4, STAKES);
    return reading;
}
