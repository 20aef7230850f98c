/* The facts from which the network judges bids, calls, discards and handfuls. */
#pragma once

#include "card_options.h"

/* The sizes of the tables. */
enum { SUIT_LENGTHS = 8, HIGH_TRUMPS = 9, MOST_ASIDE = 6 };

typedef struct {
    Row table[TABLES]; /* the fourth is of five, with a call */
    Row trumps[TRUMP_RANKS + 1];
    Row oudlers[8];
    Row top_trumps[TOPS + 1], high_trumps[HIGH_TRUMPS + 1];
    Row honours[HONOURS];
    Row lengths[SUIT_LENGTHS][2]; /* without the king, and with it */
} HandWeights;

typedef struct {
    Head bids[TABLES][BIDS], calls, discards, handfuls;
    HandWeights bidding, after_bidding;
    Row auction[TABLES][BIDS][MOST_PLAYERS];
    Row call_rank[CALLS / 4][2], call_honours[HONOURS], call_length[SUIT_LENGTHS];
    Row discard_room[SUIT_LENGTHS][MOST_ASIDE];
    Row discard_honours[PLAIN_KINDS][HONOURS];
    Row discard_length[PLAIN_KINDS][SUIT_LENGTHS][2];
    Row handful[2][HANDFUL_KINDS][BIDS];
} ContractWeights;

void contract_options(const ContractWeights *weights, const Series *series, Options *options);
