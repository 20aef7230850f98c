/* The merits of the cards in Dominoes. */
#pragma once

#include "dominoes.h"
#include "parlour/kernel/strategy.h"

enum { DOWN, UP, WAYS };
enum { NO_ACE, THIS_ACE, OWN_ACE_FREE, OWN_ACE_BLOCKED, OTHERS_ACE_NEXT, OTHERS_ACE, ACE_CASES };
/* The sizes of the tables. A line is the cards on one side of a card, with a bit for each in hand.
 */
enum { LINES = 256, AWAITED = 4, RELEASED = 5, FREE = 6, BLOCKED = 5, RACES = 7 };

typedef struct {
    float spinner[2][WAYS][LINES]; /* each suit, by whether its spinner is in hand */
    float line[3][WAYS][LINES];    /* by whether it is the first card, a spinner or a later one */
    float by_size[AWAITED][RELEASED][HAND][2];
    float by_race[AWAITED][RELEASED][RACES][2];
    float by_hand[AWAITED][RELEASED][FREE][BLOCKED];
    float by_holder[AWAITED][RELEASED][1 << (PLAYERS - 1)];
    float ace_by_hand[ACE_CASES][2][FREE][BLOCKED];
    float ace_by_race[ACE_CASES][2][RACES][2][2];
    float pass[FREE][BLOCKED][RACES];
} DominoWeights;

void domino_options(const DominoWeights *weights, const Series *series, Options *options);
