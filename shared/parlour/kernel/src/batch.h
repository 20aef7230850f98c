/* Many games that are stepped together, and write into arrays that Python owns. */
#pragma once

#include "parlour/kernel/rules.h"
#include "workers.h"

/* A table where only the blinds are ever put in has games with no move, which no row can hold. */
enum { MAX_EMPTY_GAMES = 1000 };

typedef struct {
    float *observations, *rewards;
    uint8_t *masks, *dones;
    int64_t *actors, *actions;
} Arrays;

typedef struct {
    const Rules *rules;
    State *start;
    int size;
    int reward_sign; /* -1 where points are bad */
    size_t row_size;
    char *rows;
    Arrays arrays;
    Workers workers;
    int faults[MAX_PARTS]; /* by part of a job, the first row at fault, or NOBODY */
} Batch;

/* False if memory or threads run out. The batch must be closed either way. */
bool open_batch(Batch *batch, const Rules *rules, const State *start, int size, int threads);
void close_batch(Batch *batch);

/* Begins every game. False if one row had MAX_EMPTY_GAMES in a row. */
bool reset_batch(Batch *batch, uint64_t seed);
/* Takes `actions`, or changes nothing and returns the first row whose action is illegal. */
int step_batch(Batch *batch);
/* Writes a random legal action for each row into `actions`. */
void sample_batch(Batch *batch);
