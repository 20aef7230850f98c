/* The lead that a seat may expect in the end, over the average of its rivals. */
#pragma once

#include "parlour/kernel/strategy.h"
#include "survey.h"

/* The sizes of the tables. A stage is by the turns that each seat has left. */
enum {
    FEATURES = CLOISTER + 1,
    STAGES = 8,
    CHANCES = 8,
    GAP_COUNTS = 6,
    SUPPLIES = 4,
    JOINERS = 5
};

/* A last index of 2 is for a region as such, and then for each of its points. */
typedef struct {
    float supply[STAGES][2][FOLLOWERS + 1];
    float by_stage[FEATURES][STAGES][CHANCES][2];
    float by_gaps[FEATURES][GAP_COUNTS][CHANCES][2];
    float by_turn[FEATURES][2][CHANCES][2];
    float follower[FEATURES][STAGES / 2][CHANCES][SUPPLIES];
    float field[STAGES][GAP_COUNTS][2];
    float field_followers[STAGES][SUPPLIES];
    float open_city[STAGES][CHANCES][2];
    float joining[FEATURES][STAGES / 2][JOINERS][2];
} Weights;

/* No seat is to move. The survey is of this board, perhaps from before the last follower. */
float outlook(const Thinker *thinker, const Game *game, const Survey *survey, int seat,
              float *slopes);
