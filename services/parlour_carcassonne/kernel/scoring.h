/* What a region is worth, and to whom, as in scoring.py. */
#pragma once

#include "game.h"

/* Scores what the last tile completed, and sends its followers home. */
void score_completed(Game *game);
/* Scores the fields and the unfinished regions. */
void score_the_rest(Game *game);
