#include "scoring.h"

#include <stdlib.h>

enum { BASE = 25, PETIT_AU_BOUT = 10, SLAM_BONUS = 200 };
enum { ATTACK = 1, DEFENCE = -1, NO_SIDE = 0 };

static const int TARGETS[] = {56, 51, 41, 36};
static const int MULTIPLIERS[BIDS] = {
    [PRISE] = 1, [GARDE] = 2, [GARDE_SANS] = 4, [GARDE_CONTRE] = 6};

/* NOBODY for a card that lies aside. */
static int owner_of(const Series *series, int card) {
    const Seat *seats = series->deal.seats;
    for (int seat = 0; seat < series->state.players; seat++)
        if (holds(join(seats[seat].hand, seats[seat].played), card))
            return seat;
    return NOBODY;
}

unsigned attackers(const Series *series) {
    const Deal *deal = &series->deal;
    int holder = deal->called == NO_CARD ? NOBODY : owner_of(series, deal->called);
    return 1u << deal->taker | (holder == NOBODY ? 0 : 1u << holder);
}

int points_a_unit(const Series *series) {
    int shares = series->with_call ? 2 : series->state.players - 1;
    return MULTIPLIERS[series->deal.contract] *
           (series->state.actor == series->deal.taker ? shares : 1);
}

static int side_of(unsigned attack, int seat) {
    return seat == NOBODY ? NO_SIDE : has_bit(attack, seat) ? ATTACK : DEFENCE;
}

/* It stays with its side, except in the last trick, unless that completes the side's slam. */
static int owner_of_excuse(const Series *series, unsigned attack, int slam) {
    const Deal *deal = &series->deal;
    int side = side_of(attack, owner_of(series, EXCUSE));
    if (side == NO_SIDE)
        return deal->contract == GARDE_CONTRE ? DEFENCE : ATTACK;
    return deal->trick.cards.trumps & EXCUSE_BIT && side != slam ? -side : side;
}

/* When the Excuse ends a slam, the trick before it counts as the last too. */
static bool is_petit_au_bout(const Deal *deal) {
    const Trick *last = &deal->trick;
    bool excuse_won = last->is_excuse_led && last->winner == last->leader;
    return (last->cards.trumps | (excuse_won ? deal->earlier_trumps : 0)) & PETIT_BIT;
}

static int slam_bonus(int side, int announced, int made) {
    if (made == side)
        return announced == side ? 2 * SLAM_BONUS : SLAM_BONUS;
    return announced == side ? -SLAM_BONUS : 0;
}

static int slam_side(const Deal *deal, unsigned attack) {
    return !(deal->winners & ~attack) ? ATTACK : !(deal->winners & attack) ? DEFENCE : NO_SIDE;
}

/* The half points by which the attack has passed its target. It has won if that is 0 or more. */
static int surplus_of(const Series *series, unsigned attack) {
    const Deal *deal = &series->deal;
    int halves = 0;
    uint64_t trumps = 0;
    if (deal->contract != GARDE_CONTRE) {
        Cards aside = deal->dog_shown ? deal->discard : deal->dog;
        halves = half_points(aside, series->dog_size);
        trumps = aside.trumps;
    }
    FOR_EACH_BIT(seat, attack) {
        halves += deal->seats[seat].half_points;
        trumps |= deal->seats[seat].won_trumps;
    }
    /* Half a point of the Excuse stays in its trick; the rest follows the card. */
    int excuse = (owner_of_excuse(series, attack, slam_side(deal, attack)) == ATTACK) -
                 !!(trumps & EXCUSE_BIT);
    return halves + 8 * excuse - 2 * TARGETS[count_bits(trumps & OUDLERS) + excuse];
}

/* What each defender pays, or is paid, for the win as such. */
static int prize_of(const Deal *deal) {
    return BASE * MULTIPLIERS[deal->contract] + deal->handful_bonus;
}

/* What each defender pays in all. */
static int unit(const Series *series, unsigned attack) {
    const Deal *deal = &series->deal;
    int surplus = surplus_of(series, attack), slam = slam_side(deal, attack);
    int sign = surplus >= 0 ? 1 : -1, margin = (abs(surplus) + 1) / 2;
    int petit = is_petit_au_bout(deal) ? side_of(attack, deal->trick.winner) : NO_SIDE;
    int announced = side_of(attack, deal->slam);
    return sign * prize_of(deal) +
           (sign * margin + petit * PETIT_AU_BOUT) * MULTIPLIERS[deal->contract] +
           slam_bonus(ATTACK, announced, slam) - slam_bonus(DEFENCE, announced, slam);
}

/* How many halves of the unit a seat gets. */
static int half_shares(const Series *series, unsigned attack, int seat) {
    int paid = 2 * (series->state.players - count_bits(attack));
    int partners = !without_lowest(attack) ? 0 : series->equal_split ? paid / 2 : 2;
    return seat == series->deal.taker ? paid - partners : has_bit(attack, seat) ? partners : -2;
}

void score_deal(Series *series) {
    unsigned attack = attackers(series);
    int points = unit(series, attack);
    for (int seat = 0; seat < series->state.players; seat++)
        series->half_totals[seat] += points * half_shares(series, attack, seat);
}

double smoothing(const Series *series, int seat, double width) {
    unsigned attack = attackers(series);
    double part = (surplus_of(series, attack) + 0.5) / (2 * width);
    if (part <= -1 || part >= 1)
        return 0;
    return (part - (part > 0 ? 1 : -1)) * prize_of(&series->deal) *
           half_shares(series, attack, seat) / 2;
}
