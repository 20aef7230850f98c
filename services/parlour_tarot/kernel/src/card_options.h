/* The facts from which the network judges the cards in the tricks. */
#pragma once

#include "table_facts.h"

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
/* The sizes of the tables. */
enum { HELPS = 4, OWN_HIGHER = 5, OWN_LOWER = 3 };

/* The weights of one side: the attack, or the defence. */
typedef struct {
    Head heads[PLAYS][2]; /* for a plain card, and for a trump or the Excuse */
    TableWeights table;
    /* The card's plain suit. The first index is whether it is thrown away. */
    Row lengths[2][LENGTHS][LENGTHS];
    Row ruffs[2][RUFFS][RUFFS][RUFFS]; /* by foes, by friends, and by the seats still to play */
    Row honours_held[2][HONOURS], honours_unseen[2][HONOURS];
    Row history[2][2][2][2]; /* unplayed, called, and the dog showed its king or another card */
    /* The card. A last index of 2 is whether it, or its side, is then winning the trick. */
    Row kind[PLAYS][CARD_KINDS][2];
    Row risk[RISKS][HELPS][2];
    Row among_unseen[2][LENGTHS][LENGTHS]; /* plain or trump, and how many are above and below */
    Row among_held[2][OWN_HIGHER][OWN_LOWER];
} CardWeights;

void card_options(const CardWeights sides[2], const Series *series, Options *options);
