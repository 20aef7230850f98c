/* A series of Guillotine, or of Dominoes alone. */
#pragma once

#include "parlour/kernel/rules.h"

enum { PLAYERS = 4, HAND = 8, DECK = 32 };
enum { PARLIAMENT, SPADES, QUEENS, ROYALTY, DOMINOES, GUILLOTINE, CONTRACTS, NO_CONTRACT = -1 };
/* The actions: a card, a pass, or a contract. */
enum { PASS = DECK, FIRST_CONTRACT };

/* A byte for each suit: clubs, diamonds, spades, hearts. A bit for each rank, from the seven. */
typedef uint32_t Cards;
#define SEVENS 0x01010101u
#define ACES 0x80808080u

static inline Cards only(int card) { return (Cards)1 << card; }
static inline Cards suit_of(int card) { return (Cards)0xff << card / HAND * HAND; }

typedef struct {
    int contract;
    Cards hands[PLAYERS], played[PLAYERS], table; /* `table` is all that has been played */
    Cards lacks[PLAYERS];                         /* what a seat has shown it does not hold */
    int points[PLAYERS], cards_played;
    uint8_t order[DECK]; /* in which they were played */

    Cards trick, led;
    int best, winner;

    Cards spinners; /* the four cards of that rank, once it is set */
    bool in_run;
    unsigned out; /* the seats with no cards */
} Deal;

typedef struct {
    State state;
    bool dominoes_only, ace_run;
    int deals, finished, totals[PLAYERS];
    unsigned used[PLAYERS]; /* a bit for each contract that the seat has picked */
    Deal deal;
} Series;

static inline int dealer(const Series *series) { return series->finished % PLAYERS; }

static inline void lay_card(Deal *deal, int seat, int card) {
    deal->hands[seat] ^= only(card);
    deal->played[seat] |= only(card);
    deal->table |= only(card);
    deal->order[deal->cards_played++] = (uint8_t)card;
}

/* In observe.c. */
int observation_size(bool dominoes_only);
void observe(const State *state, int observer, float *out);

extern const Strategy STRATEGY; /* in strategy.c */
