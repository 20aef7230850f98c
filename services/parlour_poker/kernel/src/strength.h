/* Orders hands as the evaluator does, without its tables, which Python has to load. */
#pragma once

#include "table.h"

/* The strength of five to seven cards. Unlike the evaluator's values, more is better. */
uint32_t strength(Cards cards);
/* The strength of the best two hole cards with three cards of a whole board. */
uint32_t omaha_strength(Cards hole, Cards board);
