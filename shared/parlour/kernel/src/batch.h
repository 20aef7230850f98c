/* Many games that are stepped together, and write into arrays that Python owns. */
#pragma once

#include "parlour/kernel/strategy.h"
#include "workers.h"

/* A table where only the blinds are ever put in has games with no move, which no row can hold. */
enum { MAX_EMPTY_GAMES = 1000 };
/* Who plays a seat. Python answers for the first two. A greater number is a search's budget. */
enum { POLICY = -2, LEARNER = -1, RANDOM = 0 };
/* The action with which a learner gives up its game, unless the batch is endless. */
enum { FORFEIT = -1 };
/* What a call returns if it names no row. STUCK is for MAX_EMPTY_GAMES in a row. */
enum { FINE = -1, STUCK = -2 };

typedef struct {
    float *observations, *rewards;
    uint8_t *masks, *dones;
    int64_t *actors, *actions;
} Arrays;

/* How the games are played, as `Plan` in envs/_plan.py describes it. */
typedef struct {
    int roles[MAX_PLAYERS];
    int first_turn, turns; /* a game's seats are turned by one of so many numbers, from the first */
    bool skips_forced, is_endless;
    double reward_unit;   /* negative where points are bad */
    const float *weights; /* NULL if the game has no search */
} Plan;

/* What one thread searches with. */
typedef struct {
    DealCounts *deal_counts;
    char *room; /* for two states */
} Desk;

typedef struct {
    const Rules *rules;
    Plan plan;
    char *starts; /* a state for each turn of the seats */
    int size;
    bool has_learner;
    size_t row_size;
    char *rows;
    Arrays arrays;
    Workers workers;
    Desk desks[MAX_THREADS];
    int faults[MAX_PARTS]; /* by part of a job, the first row at fault, FINE or STUCK */
    /* The arguments of the job in progress. */
    int role, budget;
    float *values;
} Batch;

/* The plan is set. False if memory or threads run out. The batch must be closed either way. */
bool open_batch(Batch *batch, const Rules *rules, const State **starts, int size, int threads);
void close_batch(Batch *batch);

/* These two play each row on until Python is to answer for a seat, or its last game is over. */

/* Begins every game. Returns FINE or STUCK. */
int reset_batch(Batch *batch, uint64_t seed);
/* Takes `actions` in the rows that wait for this role. Returns FINE or STUCK; or else changes
   nothing, and returns the first row whose action is illegal. */
int step_batch(Batch *batch, int role);

/* Writes a random legal action for each row into `actions`. */
void sample_batch(Batch *batch);
/* Writes a row of `value_actions` for each game. The batch has weights. */
void value_batch(Batch *batch, int budget, float *values);
/* The whole moves that all seats have made since the reset. */
int64_t count_moves(const Batch *batch);
