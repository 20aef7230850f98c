/* The vectorised path. */
#pragma once

#include "evaluate.h"

/* Evaluates the leading rows of a contiguous batch, and returns how many. It leaves the last
   few, and stops some way ahead of a bad one. */
ptrdiff_t evaluate_with_avx2(Batch batch, uint16_t *values);
bool has_avx2(void);
