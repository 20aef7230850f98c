/* Dealing hidden cards among the places that may hold them, with every such deal equally likely.

   As in sampling.py, the cards are placed one by one, each in proportion to the number of ways in
   which the deal can then be finished. Cards that may go to the same places form a class. The
   class with the most places goes last and takes the room that is left, so it needs no counting. */
#pragma once

#include <string.h>

#include "rules.h"

enum { MAX_DEALT = 78, MAX_PLACES = 6 };
/* The most ways in which the places can be partly filled: four hands of 15 cards and a dog of 3. */
enum { MAX_PARTIAL_DEALS = 16 * 16 * 16 * 16 * 4 };

typedef struct {
    int count;
    int room[MAX_PLACES];       /* how many cards each place takes; they add up to `count` */
    uint8_t allowed[MAX_DEALT]; /* a bit for each place that may hold the card */
} Constraints;

typedef struct {
    Constraints constraints;
    uint8_t cards[MAX_DEALT]; /* in the game's own numbers */
    int8_t places[MAX_DEALT]; /* the result */
} Dealing;

/* The counts are kept from one deal to the next, for as long as the constraints stay the same.
   Only `is_counted` needs to be set at first. */
struct DealCounts {
    bool is_counted;
    Constraints constraints;
    uint8_t order[MAX_DEALT]; /* the cards' indices, class by class */
    int last_class;           /* where it begins in `order` */
    int strides[MAX_PLACES];  /* what a card of room in each place adds to an index of `ways` */
    int whole;                /* the index before any card is placed */
    double ways[MAX_PARTIAL_DEALS]; /* 0 if not yet counted, and negative if there are none */
};

static inline void add_card(Dealing *dealing, int card, unsigned allowed) {
    Constraints *constraints = &dealing->constraints;
    dealing->cards[constraints->count] = (uint8_t)card;
    constraints->allowed[constraints->count++] = (uint8_t)allowed;
}

static inline unsigned places_with_room(const int *room) {
    unsigned places = 0;
    for (int place = 0; place < MAX_PLACES; place++)
        places |= (unsigned)(room[place] > 0) << place;
    return places;
}

/* The ways to place the cards from `order[next]` up to the last class. `index` stands for `room`. */
static inline double count_ways(DealCounts *counts, int next, int *room, int index) {
    unsigned allowed = counts->constraints.allowed[counts->order[next]];
    if (next == counts->last_class)
        return !(places_with_room(room) & ~allowed);
    if (!counts->ways[index]) {
        double total = 0;
        FOR_EACH_BIT(place, allowed & places_with_room(room)) {
            int slots = room[place]--;
            total += slots * count_ways(counts, next + 1, room, index - counts->strides[place]);
            room[place]++;
        }
        counts->ways[index] = total ? total : -1;
    }
    return counts->ways[index] > 0 ? counts->ways[index] : 0;
}

static inline void sort_into_classes(DealCounts *counts) {
    const Constraints *constraints = &counts->constraints;
    unsigned open = places_with_room(constraints->room);
    uint64_t classes = 0;
    for (int card = 0; card < constraints->count; card++)
        classes |= bit(constraints->allowed[card] & open);
    for (int size = 0, sorted = 0; size <= MAX_PLACES; size++)
        FOR_EACH_BIT(places, classes) {
            if (count_bits(places) != size)
                continue;
            counts->last_class = sorted;
            for (int card = 0; card < constraints->count; card++)
                if ((constraints->allowed[card] & open) == (unsigned)places)
                    counts->order[sorted++] = (uint8_t)card;
        }
}

/* Forgets the counts if they are of other constraints. False if the new ones would not fit. */
static inline bool prepare_counts(DealCounts *counts, const Constraints *constraints) {
    if (counts->is_counted && constraints->count == counts->constraints.count &&
        !memcmp(constraints->room, counts->constraints.room, sizeof constraints->room) &&
        !memcmp(constraints->allowed, counts->constraints.allowed, constraints->count))
        return true;
    counts->is_counted = false;
    counts->constraints = *constraints;
    sort_into_classes(counts);
    int size = 1;
    for (int place = 0; place < MAX_PLACES; place++) {
        counts->strides[place] = size;
        size *= constraints->room[place] + 1;
    }
    counts->whole = size - 1;
    if (counts->last_class) {
        if (size > MAX_PARTIAL_DEALS)
            return false;
        memset(counts->ways, 0, size * sizeof(double));
    }
    return counts->is_counted = true;
}

static inline int choose_place(DealCounts *counts, int next, int *room, int index, Rng *rng) {
    double left = random_share(rng) * counts->ways[index];
    int chosen = NOBODY;
    FOR_EACH_BIT(place, counts->constraints.allowed[counts->order[next]] & places_with_room(room)) {
        int slots = room[place]--;
        double ways = slots * count_ways(counts, next + 1, room, index - counts->strides[place]);
        room[place]++;
        chosen = ways ? place : chosen; /* rounding must not lead to a place with no ways */
        if ((left -= ways) < 0)
            return chosen;
    }
    return chosen;
}

/* False if no deal meets the constraints. */
static inline bool deal_out(Dealing *dealing, DealCounts *counts, Rng *rng) {
    if (!dealing->constraints.count)
        return true;
    int room[MAX_PLACES];
    memcpy(room, dealing->constraints.room, sizeof room);
    if (!prepare_counts(counts, &dealing->constraints) ||
        !count_ways(counts, 0, room, counts->whole))
        return false;
    for (int next = 0, index = counts->whole; next < counts->last_class; next++) {
        int place = choose_place(counts, next, room, index, rng);
        dealing->places[counts->order[next]] = (int8_t)place;
        room[place]--;
        index -= counts->strides[place];
    }
    uint8_t slots[MAX_DEALT];
    int left = 0;
    for (int place = 0; place < MAX_PLACES; place++)
        while (room[place]--)
            slots[left++] = (uint8_t)place;
    shuffle(slots, left, rng);
    for (int slot = 0; slot < left; slot++)
        dealing->places[counts->order[counts->last_class + slot]] = (int8_t)slots[slot];
    return true;
}
