/* Playing a game to its end at random. */
#pragma once

#include "parlour/kernel/rules.h"

/* Every legal action is as likely as any other. Returns the number of whole moves. */
int64_t play_out(const Rules *rules, State *state, Rng *rng);
