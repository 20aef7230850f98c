/* The state of a game. */
#pragma once

#include "board.h"
#include "parlour/kernel/rules.h"

enum { MOST_PLAYERS = 5, FOLLOWERS = 7, NO_KIND = -1 };
/* The actions. The first ones lay the tile: four for each gap, by quarter turns. */
enum { PASS = MAX_GAPS * SIDES, FIRST_POSITION, ACTIONS = FIRST_POSITION + POSITIONS };

typedef struct {
    State state;
    bool farmers;
    int mover;       /* whose turn it is, even while the tile is being drawn */
    unsigned seated; /* a bit for each seat that was not ejected */
    int drawn;       /* NO_KIND once it is placed */
    int totals[MOST_PLAYERS], supplies[MOST_PLAYERS];
    int deck_size;
    uint8_t deck[TILES]; /* the kinds that are left, in no order: no state knows which comes next */
    Board board;
} Game;

/* In position.c. The first two read x, y and quarter turns. One returns the action, or NOBODY if
   the tile does not fit there, and the other lays the tile. */
int take_placement(const Board *board, Numbers *numbers, int kind);
void read_placement(Board *board, Numbers *numbers, int kind);
void read_position(Game *game, Numbers *numbers);

/* In observe.c. */
int observation_size(int players);
void observe(const State *state, int observer, float *out);

extern const Strategy STRATEGY; /* in strategy.c */
