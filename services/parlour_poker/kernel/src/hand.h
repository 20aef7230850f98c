/* One hand, from the blinds to the totals, as in hand.py and state.py. */
#pragma once

#include "table.h"

enum { MAX_MOVES = 60000 };

static inline int cards_due(const Hand *hand) { return hand->street ? 1 : FLOP; }

/* Between hands: sets the actor to CHANCE, or to OVER. */
void await_hand(Table *table);
/* `holes` are empty for the seats without chips. */
void begin_hand(Table *table, const Stakes *stakes, const Cards *holes);
void deal_board(Table *table, Cards cards);

int legal(const State *state, Action *list);
bool step(State *state, int action);
/* Makes a move that the actor may make. `amount` is read for a raise. */
void play(Table *table, int action, Chips amount);
/* Any kind of move, and then any amount. */
void play_at_random(State *state, Rng *rng);
/* Reads the amount of a raise, and refuses it unless the actor may make it. */
Chips take_raise(const Betting *betting, Numbers *numbers);
/* The raise that is nearest in chips, or the smaller of two. */
int nearest_action(const State *state, Numbers *numbers, bool *is_exact);
