/* Dealing anew what a seat cannot see, within all that counter.py infers. */
#pragma once

#include "series.h"

void redeal(State *state, int observer, DealCounts *counts, Rng *rng);
