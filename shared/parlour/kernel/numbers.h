/* A list of numbers from Python, each read with its range. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const int64_t *next, *end;
    bool is_refused;
} Numbers;

/* Returns `holds`, and refuses the whole list unless it is true. */
static inline bool require(Numbers *numbers, bool holds) {
    numbers->is_refused |= !holds;
    return holds;
}

/* A number that is missing or out of range refuses the list and reads as `least`, so that the
   reader can safely go on to its end. */
static inline int64_t take_long(Numbers *numbers, int64_t least, int64_t most) {
    if (!require(numbers, numbers->next < numbers->end))
        return least;
    int64_t number = *numbers->next++;
    return require(numbers, least <= number && number <= most) ? number : least;
}

static inline int take(Numbers *numbers, int least, int most) {
    return (int)take_long(numbers, least, most);
}

static inline bool take_flag(Numbers *numbers) { return take(numbers, 0, 1); }
