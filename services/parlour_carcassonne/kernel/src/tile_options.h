/* The facts from which the network judges a place for the tile, without laying it. */
#pragma once

#include "classes.h"
#include "survey.h"

/* Who holds a region. The last three are of one that joins the mover's followers to a rival's. */
enum { FREE, OWN, RIVALS, SHARED, HOLDERS, WON = HOLDERS, LOST, TIED, OUTCOMES };
/* The sizes of the tables. */
enum { OPENINGS = 4, CHANGES = 5, SIZES = 3, RIVALS_SUPPLIES = 3, AROUND_CLOISTER = 8 };

typedef struct {
    Head head;
    Row stage[STAGES], supply[SUPPLIES][RIVALS_SUPPLIES];
    /* The tile's own segments. A first index of 2 is for a road and for a city. */
    Row joined[2][OUTCOMES][WORTHS][OPENINGS];
    Row change[2][HOLDERS][CHANGES];       /* in the region's openings */
    Row open_end[2][HOLDERS][TILE_COUNTS]; /* by the tiles that would close it */
    Row farmed_city[HOLDERS][2];           /* and whether it is finished */
    Row field[OUTCOMES][WORTHS][2];        /* and whether the tile adds a city to it */
    Row cloister[SIDES];
    /* The regions with followers around it. An index of 2 is whether they are the mover's. */
    Row near_cloister[2][AROUND_CLOISTER];
    Row near_region[CLOISTER - FIELD][2][CITY][SIZES]; /* by the side that the tile shows it */
    /* The tiles that would close its gap, before the tile is laid and after */
    Row narrowing[2][TILE_COUNTS / 2][ROUGH_TILE_COUNTS][SIZES];
} TileWeights;

void tile_options(const TileWeights *weights, const Game *game, Options *options);
