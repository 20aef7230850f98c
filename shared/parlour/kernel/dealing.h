/* Dealing hidden cards among the places that may hold them, as `deal_out` in sampling.py does. */
#pragma once

#include "rules.h"

enum { MAX_DEALT = 78, MAX_PLACES = 6 };

typedef struct {
    int count;
    int room[MAX_PLACES];       /* how many cards each place takes; they add up to `count` */
    uint8_t cards[MAX_DEALT];   /* in the game's own numbers */
    uint8_t allowed[MAX_DEALT]; /* a bit for each place that may hold the card */
    int8_t places[MAX_DEALT];   /* the result */
} Dealing;

static inline void add_card(Dealing *dealing, int card, unsigned allowed) {
    dealing->cards[dealing->count] = (uint8_t)card;
    dealing->allowed[dealing->count++] = (uint8_t)allowed;
}

/* Every place that may hold the card is full: move a chain of other cards along to make room. */
static inline bool make_room(Dealing *dealing, int *room, int index) {
    int incoming[MAX_PLACES];
    unsigned reached = dealing->allowed[index], before = 0;
    FOR_EACH_BIT(place, reached)
        incoming[place] = index;
    while (reached != before) {
        before = reached;
        for (int other = 0; other < dealing->count; other++) {
            if (dealing->places[other] == NOBODY || !has_bit(before, dealing->places[other]))
                continue;
            FOR_EACH_BIT(place, dealing->allowed[other] & ~reached) {
                incoming[place] = other;
                reached |= 1u << place;
                if (!room[place])
                    continue;
                room[place]--;
                for (int to = place, from; to != NOBODY; to = from) {
                    from = dealing->places[incoming[to]];
                    dealing->places[incoming[to]] = (int8_t)to;
                }
                return true;
            }
        }
    }
    return false;
}

static inline bool place_card(Dealing *dealing, int *room, int index, Rng *rng) {
    int total = 0;
    FOR_EACH_BIT(place, dealing->allowed[index])
        total += room[place];
    int slot = random_below(rng, total);
    FOR_EACH_BIT(place, dealing->allowed[index]) {
        if ((slot -= room[place]) < 0) {
            room[place]--;
            dealing->places[index] = (int8_t)place;
            return true;
        }
    }
    return make_room(dealing, room, index);
}

/* Finds a deal whenever one exists. It is uniform when there are no constraints, and only roughly
   so when there are. The cards with the fewest places go first. */
static inline bool deal_out(Dealing *dealing, Rng *rng) {
    int room[MAX_PLACES];
    uint8_t order[MAX_DEALT], choices[MAX_DEALT];
    for (int place = 0; place < MAX_PLACES; place++)
        room[place] = dealing->room[place];
    for (int index = 0; index < dealing->count; index++) {
        order[index] = (uint8_t)index;
        choices[index] = (uint8_t)count_bits(dealing->allowed[index]);
        dealing->places[index] = NOBODY;
    }
    shuffle(order, dealing->count, rng);
    for (int fewest = 0, left = dealing->count; left; fewest++)
        for (int turn = 0; turn < dealing->count; turn++) {
            if (choices[order[turn]] != fewest)
                continue;
            if (!place_card(dealing, room, order[turn], rng))
                return false;
            left--;
        }
    return true;
}
