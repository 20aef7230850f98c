/* Fitting a strategy's weights to its own play. Each function plays one game from `state`, and adds
   to `gradient` the direction in which the weights should move. `room` is for REMEMBERED states. */
#pragma once

#include "parlour/kernel/strategy.h"

/* A worth is drawn towards this many of those that follow it. */
enum { REMEMBERED = 12 };

/* Draws the merits of some decisions towards what each option gains when it is played out. */
void practise_choices(Thinker *thinker, State *state, void *room, float *gradient);
/* Draws each worth towards the later ones: TD(λ). */
void practise_worth(Thinker *thinker, State *state, void *room, float *gradient);
