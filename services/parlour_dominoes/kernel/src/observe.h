/* The fields of encoding.py, in their order. */
#pragma once

#include "series.h"

int observation_size(bool dominoes_only);
void observe(const State *state, int observer, float *out);
