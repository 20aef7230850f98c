/* The tiles that are left to draw, and how many of them would serve at a gap. */
#pragma once

#include "game.h"

enum { NEEDS = 256, COUNT_BITS = 4 };

/* How many tiles fit a gap, and by feature how many end every road or city that meets it. Any
   tile that fits serves a cloister. */
typedef struct {
    bool is_counted;
    uint8_t fitting, closing[CLOISTER + 1];
} Supply;

typedef struct {
    uint32_t count_bits[COUNT_BITS]; /* [n]: the kinds whose count has bit n set */
    float chances[TILES + 1];        /* [n]: that a seat draws one of n given tiles */
    int cloisters;
    Supply supplies[NEEDS]; /* each is counted when it is first needed */
} Stock;

/* Works out, once, which kinds serve where. It follows `read_kinds`. */
void study_kinds(void);
void take_stock(const Game *game, Stock *stock);
void count_supply(Stock *stock, int need);
/* The tiles that fit a gap and join two places on its rim, each `LANES * side + lane`. */
int count_joiners(const Stock *stock, int need, int one, int other);

static inline const Supply *supply_for(Stock *stock, int need) {
    if (!stock->supplies[need].is_counted)
        count_supply(stock, need);
    return &stock->supplies[need];
}
