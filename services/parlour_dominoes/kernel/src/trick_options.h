/* The facts from which the network judges the cards in one of the trick contracts. */
#pragma once

#include "parlour/kernel/strategy.h"
#include "tricks.h"

/* What a card does to its trick. */
enum { LEADING, WINNING, DUCKING, DISCARDING, PLAYS };
/* Where a card that scores is, from the point of view of another of its suit. */
enum { GONE, THIS_CARD, IN_HAND, OUT_BELOW, OUT_ABOVE, WHEREABOUTS };
/* The sizes of the tables. Clubs and diamonds are alike in every contract. */
enum { KINDS = 3, COUNTS = 4, OUTS = 7, GUARDS = 3, STAKES = 8, VOIDS = 1 << (PLAYERS - 1) };

typedef struct {
    Head heads[PLAYS];
    /* Each suit, and the table */
    Row unseen[KINDS][OUTS][2];                  /* and whether the actor is void in it */
    Row lowest[COUNTS][OUTS][COUNTS];            /* and the unseen cards below the lowest in hand */
    Row highest[KINDS][COUNTS][COUNTS];          /* and those above the highest */
    Row honours[KINDS + 1][WHEREABOUTS][GUARDS]; /* each queen, and the king of hearts */
    Row stage[HAND][PLAYERS];
    /* The card */
    Row card[PLAYS][KINDS][HAND];
    Row among_unseen[PLAYS][COUNTS][COUNTS]; /* how many are above it, and below */
    Row among_held[COUNTS][COUNTS][2];
    Row suit[OUTS][COUNTS][2];
    Row rest[COUNTS][COUNTS]; /* the lowest and highest of its suit that stay in hand */
    Row stake[STAKES][PLAYERS];
    Row voids[PLAYERS][VOIDS];
    Row queen[WHEREABOUTS][PLAYS], king[WHEREABOUTS + 1][PLAYS];
} TrickWeights;

/* `weights` are the contract's. */
void trick_options(const TrickWeights *weights, const Series *series, Options *options);
