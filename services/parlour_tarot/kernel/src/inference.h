/* Guessing the hidden cards from the others' bids and play. */
#pragma once

#include "parlour/kernel/strategy.h"

double imagine(Thinker *thinker, State *state);
