/* Fitting a strategy's weights to its own play. Each function plays one game from `state`, and adds
   to `gradient` the direction in which the weights should move. */
#pragma once

#include "parlour/kernel/strategy.h"

/* Draws the merits of some decisions towards what each option gains when it is played out. */
void practise_choices(Thinker *thinker, State *state, State *scratch, float *gradient);
/* Draws each worth towards the later ones: TD(λ). `trace` has room for a number for each weight. */
void practise_worth(Thinker *thinker, State *state, float *trace, float *gradient);
