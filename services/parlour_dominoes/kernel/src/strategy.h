/* How the search plays Guillotine and Dominoes. */
#pragma once

#include "parlour/kernel/strategy.h"

extern const Strategy STRATEGY;
