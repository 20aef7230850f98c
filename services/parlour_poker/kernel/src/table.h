/* The state of a table. Arrays are by seat, and a set of seats has a bit for each. */
#pragma once

#include "parlour/kernel/rules.h"

enum { DECK = 52, FLOP = 3, BOARD = 5, STREETS = 4, MAX_RAISE_SIZES = 16, KEPT_RAISES = 6 };
/* The actions. After a raise of each size comes the greatest raise. */
enum { FOLD, CHECK, CALL, FIRST_RAISE };

typedef int64_t Chips;
typedef uint64_t Cards; /* a bit for each card, by its number in the evaluator */

/* How a hand begins: the event `Dealt`, without its cards. */
typedef struct {
    int button, big_blind;
    bool dead_antes;
    Chips min_bet, stacks[MAX_PLAYERS], antes[MAX_PLAYERS], blinds[MAX_PLAYERS];
} Stakes;

/* As in betting.py. */
typedef struct {
    int seats, actor;
    bool is_pot_limit;
    unsigned live, waiting, acted;
    Chips min_bet, dead, pot, high, full_raise;
    Chips stacks[MAX_PLAYERS], bets[MAX_PLAYERS], staked[MAX_PLAYERS];
    Chips matched[MAX_PLAYERS]; /* for the seats that have acted in this round */
} Betting;

typedef struct {
    Betting betting;
    Chips starting_stacks[MAX_PLAYERS];
    Cards holes[MAX_PLAYERS], boards[STREETS]; /* the board as it stood on each street */
    Cards dealt;
    int street;
    uint16_t raises[STREETS][MAX_PLAYERS], calls[STREETS][MAX_PLAYERS];
    /* The first raises of each street, in order. */
    uint8_t kept[STREETS], raisers[STREETS][KEPT_RAISES];
    Chips raised_to[STREETS][KEPT_RAISES];
    uint64_t history; /* a digest of every move */
} Hand;

typedef struct {
    State state;
    int hands, finished, moves;
    bool is_omaha, carry, in_hand;
    Chips small_blind, big_blind, ante, big_blind_ante;
    int raise_count, raise_sizes[MAX_RAISE_SIZES]; /* in thousandths of the pot */
    int button, big_blind_seat;                    /* in the latest hand, or NOBODY */
    Chips stacks[MAX_PLAYERS], totals[MAX_PLAYERS];
    Hand hand;
} Table;

static inline int hole_size(const Table *table) { return table->is_omaha ? 4 : 2; }

static inline Chips lesser(Chips one, Chips other) { return one < other ? one : other; }
static inline Chips greater(Chips one, Chips other) { return one > other ? one : other; }

static inline unsigned seats_with_chips(const Chips *stacks, int seats) {
    unsigned found = 0;
    for (int seat = 0; seat < seats; seat++)
        found |= (unsigned)(stacks[seat] > 0) << seat;
    return found;
}

/* In observe.c. */
int observation_size(int players);
void observe(const State *state, int observer, float *out);

/* In pots.c. The bets are in the middle, and either one seat is left or the board is whole. */
void award(Hand *hand, int button, bool is_omaha);

/* In strength.c. The strength of five to seven cards. More is better, unlike in the evaluator. */
uint32_t strength(Cards cards);
/* The strength of the best two hole cards with three cards of a whole board. */
uint32_t omaha_strength(Cards hole, Cards board);
