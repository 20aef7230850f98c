#include "batch.h"

#include <stdlib.h>
#include <string.h>

/* In memory, the game's state and then its legal actions follow. The row keeps these itself, since
   Python can write to the masks. */
typedef struct {
    Rng luck, sampling; /* apart, so that sampling changes no deal */
    int legal_count, action;
    double rewarded[MAX_PLAYERS];
} Row;

static Row *row_at(const Batch *batch, int index) {
    return (Row *)(batch->rows + index * batch->row_size);
}

static State *state_of(Row *row) { return (State *)(row + 1); }

static Action *legal_of(const Batch *batch, Row *row) {
    return (Action *)((char *)state_of(row) + batch->rules->state_size);
}

static int first_row(const Batch *batch, int part, int parts) {
    return (int)((int64_t)batch->size * part / parts);
}

#define FOR_EACH_ROW(index, batch, part, parts)                                                    \
    for (int index = first_row(batch, part, parts), end_ = first_row(batch, part + 1, parts);      \
         index < end_; index++)

/* False if the game was over before anyone had a move. */
static bool begin_game(const Batch *batch, Row *row) {
    memset(row->rewarded, 0, sizeof row->rewarded);
    memcpy(state_of(row), batch->start, batch->rules->state_size);
    settle(batch->rules, state_of(row), &row->luck);
    return state_of(row)->actor != OVER;
}

static void write_turn(const Batch *batch, size_t index, Row *row) {
    const Arrays *arrays = &batch->arrays;
    const State *state = state_of(row);
    Action *legal = legal_of(batch, row);
    uint8_t *mask = arrays->masks + index * state->actions;
    int count = row->legal_count = batch->rules->legal(state, legal);
    memset(mask, 0, state->actions);
    for (int each = 0; each < count; each++)
        mask[legal[each]] = 1;
    arrays->actors[index] = state->actor;
    float *observation = arrays->observations + index * state->observation_size;
    batch->rules->observe(state, state->actor, observation);
}

static void write_rewards(const Batch *batch, size_t index, Row *row) {
    const State *state = state_of(row);
    float *rewards = batch->arrays.rewards + index * state->players;
    double scores[MAX_PLAYERS];
    batch->rules->scores(state, scores);
    for (int seat = 0; seat < state->players; seat++) {
        scores[seat] *= batch->reward_sign;
        rewards[seat] = (float)(scores[seat] - row->rewarded[seat] + 0.0); /* never -0 */
        row->rewarded[seat] = scores[seat];
    }
}

static bool is_legal(const Batch *batch, Row *row, int64_t action) {
    const Action *legal = legal_of(batch, row);
    bool is_found = false;
    for (int each = 0; each < row->legal_count; each++)
        is_found |= legal[each] == action;
    return is_found;
}

static void check_part(void *context, int part, int parts) {
    Batch *batch = context;
    batch->faults[part] = NOBODY;
    FOR_EACH_ROW(index, batch, part, parts) {
        Row *row = row_at(batch, index);
        int64_t action = batch->arrays.actions[index];
        if (!is_legal(batch, row, action)) {
            batch->faults[part] = index;
            return;
        }
        row->action = (int)action;
    }
}

static void step_part(void *context, int part, int parts) {
    const Batch *batch = context;
    FOR_EACH_ROW(index, batch, part, parts) {
        Row *row = row_at(batch, index);
        State *state = state_of(row);
        batch->rules->step(state, row->action);
        settle(batch->rules, state, &row->luck);
        write_rewards(batch, index, row);
        batch->arrays.dones[index] = state->actor == OVER;
        while (state->actor == OVER)
            begin_game(batch, row);
        write_turn(batch, index, row);
    }
}

static void sample_part(void *context, int part, int parts) {
    const Batch *batch = context;
    FOR_EACH_ROW(index, batch, part, parts) {
        Row *row = row_at(batch, index);
        int choice = random_below(&row->sampling, row->legal_count);
        batch->arrays.actions[index] = legal_of(batch, row)[choice];
    }
}

bool open_batch(Batch *batch, const Rules *rules, const State *start, int size, int threads) {
    size_t bytes = sizeof(Row) + rules->state_size + start->actions * sizeof(Action);
    batch->rules = rules;
    batch->size = size;
    batch->row_size = (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    batch->rows = calloc(size, batch->row_size);
    batch->start = malloc(rules->state_size);
    if (!batch->rows || !batch->start)
        return false;
    memcpy(batch->start, start, rules->state_size);
    return start_workers(&batch->workers, threads - 1);
}

void close_batch(Batch *batch) {
    stop_workers(&batch->workers);
    free(batch->rows);
    free(batch->start);
}

bool reset_batch(Batch *batch, uint64_t seed) {
    Rng seeds = {seed};
    for (int index = 0; index < batch->size; index++) {
        Row *row = row_at(batch, index);
        row->luck = split_rng(&seeds);
        row->sampling = split_rng(&seeds);
        for (int empty = 1; !begin_game(batch, row); empty++)
            if (empty == MAX_EMPTY_GAMES)
                return false;
        write_turn(batch, index, row);
    }
    return true;
}

int step_batch(Batch *batch) {
    run_job(&batch->workers, check_part, batch);
    for (int part = 0; part < count_parts(&batch->workers); part++)
        if (batch->faults[part] != NOBODY)
            return batch->faults[part];
    run_job(&batch->workers, step_part, batch);
    return NOBODY;
}

void sample_batch(Batch *batch) { run_job(&batch->workers, sample_part, batch); }
