/* The merits of the cards in one of the trick contracts. */
#pragma once

#include "parlour/kernel/strategy.h"
#include "tricks.h"

/* What a card does to its trick. */
enum { LEADING, WINNING, DUCKING, DISCARDING, PLAYS };
/* Where a card that scores is, from the point of view of another of its suit. */
enum { GONE, THIS_CARD, IN_HAND, OUT_BELOW, OUT_ABOVE, WHEREABOUTS };
/* The sizes of the tables. Clubs and diamonds are alike in every contract. */
enum { KINDS = 3, COUNTS = 4, STAKES = 8 };

typedef struct {
    float by_card[KINDS][HAND][COUNTS];
    float by_rivals[COUNTS][COUNTS][PLAYERS][KINDS];
    float by_stake[STAKES][PLAYERS][COUNTS][2];
    float by_honours[WHEREABOUTS][WHEREABOUTS + 1][2][COUNTS];
    float by_suit[HAND][COUNTS][COUNTS][2];
    float by_guard[COUNTS][COUNTS][COUNTS][2];
    float by_stage[HAND][COUNTS][2][2][2];
} TrickWeights;

/* `weights` are the contract's, for each of the `PLAYS`. */
void trick_options(const TrickWeights *weights, const Series *series, Options *options);
