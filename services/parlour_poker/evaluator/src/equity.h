/* Three ways to find out who wins how often in hold'em. */
#pragma once

#include "evaluate.h"

enum { MAX_PLAYERS = 9, COMBOS = 1326, BOARD = 5, SUIT_ORDERS = 24 };

typedef struct {
    uint32_t first, second;
    uint32_t weight; /* whole and at most MAX_WEIGHT, so that a range's sums are exact */
} Combo;

enum { MAX_WEIGHT = 1000000 };

/* No combo holds a card of the board or a dead one. */
typedef struct {
    const Combo *combos;
    int count;
    uint32_t weight[DECK][DECK]; /* in either order */
} Range;

typedef struct {
    int players, to_come;
    Hand board;     /* added to NO_HAND */
    uint64_t taken; /* the board and the dead cards */
    Range ranges[];
} Spot;

/* Work is cut into parts whose outcomes add up, so that threads can share it. */
typedef struct {
    int index, count;
} Part;

/* Each method adds weights to `outcomes`, whose index has a bit for every winner. */

/* Every board, for one deal of hole cards. */
void run_out(const Spot *spot, const Hand holes[], double weight, double outcomes[]);

/* Every deal, but only one of those that differ by an exchange of suits. */
void enumerate_deals(const Spot *spot, Part part, double outcomes[]);
int count_symmetries(const Spot *spot);

/* Every board, for two whole ranges at once. At most two cards are to come. */
void sweep_boards(const Spot *spot, Part part, double outcomes[]);

/* Random deals and boards. `squares` gets the squares of the weights. */
void sample_deals(const Spot *spot, uint64_t seed, int samples, double outcomes[],
                  double squares[]);

INLINE Hand hole_cards(Combo combo) {
    return add(tables.card[combo.first], tables.card[combo.second]);
}

INLINE unsigned winners(const unsigned values[], int players) {
    unsigned best = values[0], bits = 0;
    for (int p = 1; p < players; p++)
        best = values[p] < best ? values[p] : best;
    for (int p = 0; p < players; p++)
        bits |= (unsigned)(values[p] == best) << p;
    return bits;
}
