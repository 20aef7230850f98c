/* The fields of encoding.py, in their order. */
#pragma once

#include "game.h"

int observation_size(int players);
void observe(const State *state, int observer, float *out);
