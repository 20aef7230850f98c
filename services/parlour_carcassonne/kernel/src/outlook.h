/* The lead that a seat may expect in the end, over the average of its rivals. To the points so far,
   the network adds a term for each seat, and one for each region in which a seat has followers. */
#pragma once

#include "classes.h"
#include "survey.h"

/* The sizes of the tables. */
enum { FEATURES = CLOISTER, POINTS = 16, CHANCES = 8, GAP_COUNTS = 7, JOINERS = 4, GAINS = 9 };
enum { STANDINGS = 4, RETURNS = 8, FEW = 3 };

/* The weights for the regions of one feature. */
typedef struct {
    Head head;
    Row stage[STAGES], points[POINTS], gaps[GAP_COUNTS], chance[CHANCES];
    /* The tiles that close a gap, those that fit it, and its bound sides */
    Row gap[TILE_COUNTS][ROUGH_TILE_COUNTS][FEW];
    Row standing[STANDINGS][2]; /* and whether a rival is there */
    Row supply[SUPPLIES][2];    /* and whether the seat is next */
    Row rivals_supply[FEW][2];  /* and whether it has several followers there */
    Row joining_rivals[JOINERS][GAINS], joining_own[JOINERS], joining_free[JOINERS][WORTHS];
} RegionWeights;

typedef struct {
    Head head;
    Row stage[STAGES][2]; /* and whether the seat has one more turn than some other */
    Row supply[FOLLOWERS + 1][2], rivals_supply[SUPPLIES][2]; /* and whether it is next */
    Row returning[RETURNS], cloisters[CLOISTERS + 1], players[FEW], farmers[2];
    Row free_region[CITY][WORTHS][FEW][FEW]; /* with its gaps, and how easily it is finished */
} SeatWeights;

typedef struct {
    RegionWeights regions[FEATURES];
    Row open_city[CHANCES][FEW]; /* beside a field: nobody's, a rival's, or the seat's */
    SeatWeights seat;
} OutlookWeights;

/* No seat is to move. The survey is of this board, perhaps from before the last follower. */
float outlook(const OutlookWeights *weights, const Game *game, Stock *stock, const Survey *survey,
              int seat, const Lesson *lesson);
