/* How the search plays Tarot. */
#pragma once

#include "parlour/kernel/strategy.h"

extern const Strategy STRATEGY;
