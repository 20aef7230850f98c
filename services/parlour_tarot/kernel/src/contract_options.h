/* The merits of all that comes before the first card: bids, slams, calls, discards and handfuls. */
#pragma once

#include "card_options.h"

/* The sizes of the tables. Honours have a bit for each picture of a suit. */
enum { HONOURS = 16, SUIT_LENGTHS = 8, HIGH_TRUMPS = 6, MOST_ASIDE = 6 };

typedef struct {
    float by_trumps[TRUMP_RANKS + 1];
    float by_oudlers[8][LENGTHS];
    float by_high_trumps[HIGH_TRUMPS];
    float by_honours[HONOURS];
    float by_length[SUIT_LENGTHS];
    float by_auction[BIDS][MOST_PLAYERS];
} BidWeights;

typedef struct {
    BidWeights bids[TABLES][BIDS]; /* the fourth table is of five, with a call */
    float call_by_rank[CALLS / 4][2];
    float call_by_suit[HONOURS][SUIT_LENGTHS];
    float discard_by_room[PLAIN_KINDS][SUIT_LENGTHS][MOST_ASIDE][2];
    float discard_by_honours[PLAIN_KINDS][SUIT_LENGTHS][HONOURS];
    float discard_by_call[PLAIN_KINDS][SUIT_LENGTHS][2];
    float handful[2][HANDFUL_KINDS][BIDS];
} ContractWeights;

void contract_options(const ContractWeights *weights, const Series *series, Options *options);
