/* Orders hands as the evaluator does, without its tables, which Python has to load. */
#pragma once

#include "table.h"

/* Of five to seven cards. Unlike a value of the evaluator's, more is better. */
uint32_t strength(Cards cards);
/* Of exactly two of the hole's cards with three of a whole board's. */
uint32_t omaha_strength(Cards hole, Cards board);
