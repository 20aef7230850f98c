/* Who wins how often in Omaha, where each player's cards are known or random. */
#pragma once

#include "equity.h"
#include "omaha.h"

/* Some of the cards of a deal: the board, or a player's. */
typedef struct {
    uint8_t cards[MOST_HOLE];
    int lacking; /* how many of its first cards are still to be dealt */
} Packet;

typedef struct {
    int players, held, left;
    uint8_t deck[DECK];              /* the `left` cards that are not known, rising */
    Packet packets[1 + MAX_PLAYERS]; /* the board, and then the players' */
} OmahaSpot;

/* Both count deals in `outcomes`, whose index has a bit for every winner. */

/* The deals from the `first` until the `end`. They are in the order of their packets, and packets
   in the order of their highest card, then of their next. There are fewer than 2^63. */
void enumerate_omaha(const OmahaSpot *spot, int64_t first, int64_t end, double outcomes[]);
void sample_omaha(const OmahaSpot *spot, uint64_t seed, int samples, double outcomes[]);

/* As a float, which cannot overflow. */
double count_omaha_deals(const OmahaSpot *spot);
