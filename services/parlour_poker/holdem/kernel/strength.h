/* Orders hands as the evaluator does, without its tables, which Python has to load. */
#pragma once

#include "table.h"

/* Of five to seven cards. Unlike a value of the evaluator's, more is better. */
uint32_t strength(Cards cards);
