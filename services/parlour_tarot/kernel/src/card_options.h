/* The merits of the cards in the tricks. */
#pragma once

#include "parlour/kernel/strategy.h"
#include "series.h"

enum { TAKER, PARTNER, DEFENDER, ROLES };
/* The options are only the lowest and highest pips of a suit, and one trump from each run. */
enum { LOW_PIP, HIGH_PIP, JACK, KNIGHT, QUEEN, KING, PLAIN_KINDS };
enum { THE_PETIT = PLAIN_KINDS, LOW_TRUMP, MIDDLE_TRUMP, TOP_TRUMP, THE_EXCUSE, CARD_KINDS };
enum { LEADING, FOLLOWING, TRUMPING, THROWING, PLAYS };
/* Whether some seats may beat a card. Between these are four degrees of being short of its suit. */
enum {
    NONE_TO_COME,
    CANNOT_BEAT,
    MAY_BE_VOID,
    MAY_HOLD_HIGHER = MAY_BE_VOID + 4,
    MAY_TRUMP,
    RISKS
};
enum { PETIT_GONE, PETIT_HELD, PETIT_UNSEEN, PETIT_IN_TRICK, PETIT_PLACES };
/* The sizes of the tables. The fourth table is of five, while the partner is unknown. */
enum { TABLES = 4, HELPS = 4, HIGHER = 4, LENGTHS = 6, STAKES = 5, STAGES = 6, RUFFS = 3 };

/* The weights for one kind of card in one role. An index of size 2 is whether the side is ahead. */
typedef struct {
    float by_risk[PLAYS][RISKS][HELPS][2];
    float by_stake[STAKES][2][3][2];
    float by_rank[PLAYS][HIGHER][LENGTHS];
    float by_suit[2][RUFFS][RUFFS][LENGTHS];
    float by_trumps[2][LENGTHS][LENGTHS];
    float by_petit[2][PETIT_PLACES][STAGES][2];
    float by_table[TABLES][MOST_PLAYERS][2];
    float lead_by_honours[4][8];
    float lead_by_taker[3][RUFFS][2][2];
    float lead_by_length[LENGTHS][LENGTHS];
} CardWeights;

void card_options(const CardWeights weights[ROLES][CARD_KINDS], const Series *series,
                  Options *options);
