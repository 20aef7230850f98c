/* The values of many hands. */
#pragma once

#include "avx2.h"

/* Fills `values`, and returns the first bad row, or `rows` if there is none. */
ptrdiff_t evaluate_batch(Batch batch, uint16_t *values, bool with_avx2);
