/* What the actor knows in the tricks, before it looks at any one card. */
#pragma once

#include "scoring.h"

/* The sizes of the tables. The fourth table is of five, while the partner is unknown. */
enum { TABLES = 4, LENGTHS = 6, PIPS = 10 };
/* What some seats do when a plain suit is led. */
enum { MAY_FOLLOW, ONE_TRUMPS, ONE_THROWS, RUFFS };

/* A plain suit, or the trumps. Its cards are counted from the lowest bit. */
typedef struct {
    uint64_t held, unseen;
    int length, unseen_length, foes_ruff; /* as indices */
} Suit;

typedef struct {
    const Series *series;
    Cards hand, unseen;
    int table;
    bool is_defender, is_excuse_unseen;
    /* Each has a bit for each seat. An unknown partner is taken for a defender. */
    unsigned friends, foes, later, with_trumps, voids[TRUMPS];
    Suit suits[TRUMPS + 1];
} Reading;

static inline int ruff_by(const Reading *reading, unsigned seats, int suit) {
    unsigned voids = seats & reading->voids[suit];
    return voids & reading->with_trumps ? ONE_TRUMPS : voids ? ONE_THROWS : MAY_FOLLOW;
}

static inline void read_cards(Reading *reading) {
    const Deal *deal = &reading->series->deal;
    int actor = reading->series->state.actor;
    Cards seen = reading->hand = deal->seats[actor].hand;
    seen = join(seen, actor == deal->taker ? deal->discard : (Cards){0, deal->discard.trumps});
    uint32_t voids = 0; /* a byte for each suit: the product moves each bit to its own byte */
    unsigned with_trumps = 0;
    for (int seat = 0; seat < reading->series->state.players; seat++) {
        const Seat *player = &deal->seats[seat];
        seen = join(seen, player->played);
        with_trumps |= (unsigned)!!player->ceiling << seat;
        voids |= ((player->voids & 15) * 0x204081u & 0x01010101u) << seat;
    }
    Cards unseen = reading->unseen = without((Cards){ALL_PLAIN, ALL_TRUMPS}, seen);
    reading->is_excuse_unseen = !(seen.trumps & EXCUSE_BIT);
    reading->with_trumps = unseen.trumps ? with_trumps : 0;
    for (int suit = 0; suit < TRUMPS; suit++)
        reading->voids[suit] = unseen.plain & plain_suit(suit) ? voids >> 8 * suit & 0xff : ~0u;
}

static inline void read_sides(Reading *reading) {
    const Series *series = reading->series;
    const Deal *deal = &series->deal;
    int actor = series->state.actor, players = series->state.players;
    bool is_unknown = deal->called != NO_CARD && holds(reading->unseen, deal->called) &&
                      !(deal->dog_shown && holds(deal->dog, deal->called));
    unsigned attack = is_unknown || deal->called == NO_CARD ? 1u << deal->taker : attackers(series);
    unsigned others = (1u << players) - 1 - (1u << actor);
    reading->is_defender = !has_bit(attack, actor);
    reading->table = players - FEWEST_PLAYERS + is_unknown;
    reading->friends = others & (reading->is_defender ? ~attack : attack);
    reading->foes = others ^ reading->friends;
    unsigned following = ((1u << (players - 1 - deal->trick.count)) - 1) << (actor + 1);
    reading->later = (following | following >> players) & others;
}

static inline void read_table(const Series *series, Reading *reading) {
    reading->series = series;
    read_cards(reading);
    read_sides(reading);
    for (int suit = 0; suit < TRUMPS; suit++) {
        uint64_t held = reading->hand.plain >> RANKS * suit & (bit(RANKS) - 1);
        uint64_t unseen = reading->unseen.plain >> RANKS * suit & (bit(RANKS) - 1);
        reading->suits[suit] = (Suit){held, unseen, capped(count_bits(held), LENGTHS),
                                      capped((count_bits(unseen) + 1) / 2, LENGTHS),
                                      ruff_by(reading, reading->foes, suit)};
    }
    reading->suits[TRUMPS] = (Suit){reading->hand.trumps & ALL_TRUMPS, reading->unseen.trumps};
}
