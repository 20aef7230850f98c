/* Paying the main pot and the side pots, as in pots.py. */
#pragma once

#include "table.h"

/* The bets are in the middle, and either one seat is left or the board is whole. */
void award(Hand *hand, int button, bool is_omaha);
