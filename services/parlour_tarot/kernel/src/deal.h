/* One deal, from the bids to the last trick, as in deal.py and moves.py. */
#pragma once

#include "series.h"

Deal new_deal(int first);
Seat new_seat(Cards hand);
/* `deck` is the hands, one after another, and then the dog. A petit sec voids the deal. */
void begin_deal(Series *series, const uint8_t *deck);
/* Asks the actor afresh for a discard or a handful, with no card chosen. */
void restart_pick(Series *series);
/* The cards that the actor may play to the trick. */
Cards legal_cards(const Series *series);
int legal(const State *state, Action *list);
bool step(State *state, int action);
