/* The sides and the score of a deal, as in reckoning.py and scoring.py. */
#pragma once

#include "series.h"

static const int HANDFUL_BONUSES[HANDFUL_KINDS] = {20, 30, 40};

/* A bit for the taker, and for a partner. */
unsigned attackers(const Series *series);
/* What one more card point is worth to the actor, if a taker who calls finds a partner. */
int points_a_unit(const Series *series);
/* Adds a deal to the totals. Its last trick is won, and still lies in `trick`. */
void score_deal(Series *series);
/* What a seat's score for the finished deal would change by, if the prize for winning did not come
   all at once at the target, but bit by bit from `width` points below it to `width` above. */
double smoothing(const Series *series, int seat, double width);
