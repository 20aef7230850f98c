/* How the search plays Carcassonne. */
#pragma once

#include "parlour/kernel/strategy.h"

extern const Strategy STRATEGY;
