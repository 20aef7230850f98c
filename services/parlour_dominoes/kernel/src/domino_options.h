/* The facts from which the network judges the cards in Dominoes. */
#pragma once

#include "dominoes.h"
#include "parlour/kernel/strategy.h"

enum { DOWN, UP, WAYS };
enum { NO_ACE, THIS_ACE, OWN_ACE_FREE, OWN_ACE_BLOCKED, OTHERS_ACE_NEXT, OTHERS_ACE, ACE_CASES };
/* The sizes of the tables. A line is the cards on one side of a card, as `line_of` gives them. */
enum { LINES = 256, AWAITED = 4, RELEASED = 5, FREE = 6, BLOCKED = 5, FEW = 3 };
enum { HOLDERS = 1 << (PLAYERS - 1) };

typedef struct {
    Head opening, continuing;
    /* The table */
    Row lines[WAYS][LINES];
    Row waits[HOLDERS][AWAITED];
    Row sizes[PLAYERS][HAND + 1];
    Row rivals[PLAYERS][FEW]
              [FEW]; /* how many cards one holds, and how many it may be able to play */
    Row hand[FREE][BLOCKED];
    Row run[2][2]; /* whether aces start runs, and whether the actor is in one */
    /* The card */
    Row line[WAYS][LINES];
    Row opens[AWAITED][RELEASED][2];
    Row holders[HOLDERS][2];
    Row ace[ACE_CASES][2];
    Row pass;
    /* The first card of the deal, for each suit whose spinner would be in hand */
    Row spinner[HAND], spinner_lines[WAYS][LINES];
} DominoWeights;

void domino_options(const DominoWeights *weights, const Series *series, Options *options);
