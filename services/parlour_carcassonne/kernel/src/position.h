/* Setting up a game at any point, with every tile and follower checked. */
#pragma once

#include "game.h"

/* Lays a tile at x, y and quarter turns, if it fits there. */
void read_placement(Board *board, Numbers *numbers, int kind);
void read_position(Game *game, Numbers *numbers);
