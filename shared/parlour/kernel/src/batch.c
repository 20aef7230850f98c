#include "batch.h"

#include <stdlib.h>
#include <string.h>

#include "parlour/kernel/dealing.h"
#include "parlour/kernel/observation.h"
#include "search.h"

/* In memory, the game's state and then its legal actions follow. The row keeps these itself, since
   Python can write to the masks. */
typedef struct {
    Rng games, bots, sampling; /* apart, so that no choice changes a deal */
    uint64_t luck;             /* the seed of this game's deals */
    int64_t moves;
    int turn; /* how many places to the left of the state's seats the caller's seats are */
    int role; /* the one that the row waits for */
    int legal_count, action, empty_games;
    bool was_asked; /* a learner has had a turn in this game */
    double rewarded[MAX_PLAYERS];
} GameRow;

static GameRow *row_at(const Batch *batch, int index) {
    return (GameRow *)(batch->rows + index * batch->row_size);
}

static State *state_of(GameRow *row) { return (State *)(row + 1); }

static Action *legal_of(const Batch *batch, GameRow *row) {
    return (Action *)((char *)state_of(row) + batch->rules->state_size);
}

static int first_row(const Batch *batch, int part, int parts) {
    return (int)((int64_t)batch->size * part / parts);
}

#define FOR_EACH_ROW(index, batch, part, parts)                                                    \
    for (int index = first_row(batch, part, parts), end_ = first_row(batch, part + 1, parts);      \
         index < end_; index++)

static void begin_game(const Batch *batch, GameRow *row) {
    size_t size = batch->rules->state_size;
    Rng game = split_rng(&row->games);
    int start = random_below(&game, batch->plan.turns);
    row->turn = batch->plan.first_turn + start;
    row->luck = random_bits(&game);
    row->bots = split_rng(&game);
    row->was_asked = false;
    memset(row->rewarded, 0, sizeof row->rewarded);
    memcpy(state_of(row), batch->starts + start * size, size);
}

static void write_turn(const Batch *batch, size_t index, GameRow *row) {
    const Arrays *arrays = &batch->arrays;
    const State *state = state_of(row);
    const Action *legal = legal_of(batch, row);
    uint8_t *mask = arrays->masks + index * state->actions;
    float *observation = arrays->observations + index * state->observation_size;
    memset(mask, 0, state->actions);
    for (int each = 0, count = row->legal_count; each < count; each++)
        mask[legal[each]] = 1;
    if (state->actor == OVER) {
        arrays->actors[index] = OVER;
        put_zeros(observation, state->observation_size);
    } else {
        arrays->actors[index] = seat_at(state, row->turn, state->actor);
        batch->rules->observe(state, state->actor, observation);
    }
}

static void write_rewards(const Batch *batch, size_t index, GameRow *row) {
    const State *state = state_of(row);
    float *rewards = batch->arrays.rewards + index * state->players;
    double scores[MAX_PLAYERS];
    batch->rules->scores(state, scores);
    for (int seat = 0; seat < state->players; seat++) {
        double gain = scores[seat] - row->rewarded[seat];
        rewards[seat_at(state, row->turn, seat)] =
            gain ? (float)(gain / batch->plan.reward_unit) : 0; /* never -0 */
        row->rewarded[seat] = scores[seat];
    }
    batch->arrays.dones[index] = state->actor == OVER;
}

static Thinker thinker_at(const Batch *batch, const Desk *desk, Rng *rng) {
    return (Thinker){batch->rules, batch->plan.weights, desk->deal_counts, split_rng(rng), 0};
}

static void play_house_bot(const Batch *batch, GameRow *row, const Desk *desk) {
    if (row->role == RANDOM) {
        play_random_move(batch->rules, state_of(row), &row->bots);
    } else {
        Thinker thinker = thinker_at(batch, desk, &row->bots);
        play_best_move(&thinker, state_of(row), row->role, desk->room);
    }
    row->moves++;
}

/* Plays until Python is to answer for a seat, or this game is over. */
static void play_to_turn(const Batch *batch, GameRow *row, const Desk *desk) {
    const Rules *rules = batch->rules;
    State *state = state_of(row);
    Action *legal = legal_of(batch, row);
    for (settle_by_seed(rules, state, row->luck); state->actor != OVER;
         settle_by_seed(rules, state, row->luck)) {
        row->role = batch->plan.roles[seat_at(state, row->turn, state->actor)];
        if (row->role >= RANDOM) {
            play_house_bot(batch, row, desk);
            continue;
        }
        row->legal_count = rules->legal(state, legal);
        if (row->legal_count > 1 || (row->role == LEARNER && !batch->plan.skips_forced))
            return;
        row->moves += rules->step(state, legal[0]);
    }
    row->role = LEARNER;
    row->legal_count = 0;
}

/* A learner's step is paid once: at its next turn in the same game, or at the end of that game.
   So what is scored before its first turn is paid with its first step. False if the row is stuck.
 */
static bool go_on(const Batch *batch, int index, GameRow *row, const Desk *desk) {
    for (play_to_turn(batch, row, desk); state_of(row)->actor == OVER;
         play_to_turn(batch, row, desk)) {
        if (row->was_asked || !batch->has_learner) {
            write_rewards(batch, index, row);
            if (!batch->plan.is_endless) {
                write_turn(batch, index, row);
                return true;
            }
        }
        if (row->empty_games++ == MAX_EMPTY_GAMES)
            return false;
        begin_game(batch, row);
    }
    if (row->role == LEARNER) {
        if (row->was_asked)
            write_rewards(batch, index, row);
        row->was_asked = true;
        row->empty_games = 0;
    }
    write_turn(batch, index, row);
    return true;
}

static bool begin_row(const Batch *batch, size_t index, GameRow *row, const Desk *desk) {
    begin_game(batch, row);
    put_zeros(batch->arrays.rewards + index * state_of(row)->players, state_of(row)->players);
    batch->arrays.dones[index] = false;
    return go_on(batch, (int)index, row, desk);
}

static bool is_legal(const Batch *batch, GameRow *row, int64_t action) {
    const Action *legal = legal_of(batch, row);
    bool is_found = false;
    for (int each = 0; each < row->legal_count; each++)
        is_found |= legal[each] == action;
    return is_found || state_of(row)->actor == OVER ||
           (action == FORFEIT && row->role == LEARNER && !batch->plan.is_endless);
}

static void reset_part(void *context, int thread, int part, int parts) {
    Batch *batch = context;
    batch->faults[part] = FINE;
    FOR_EACH_ROW(index, batch, part, parts) {
        if (!begin_row(batch, index, row_at(batch, index), &batch->desks[thread])) {
            batch->faults[part] = STUCK;
            return;
        }
    }
}

static void check_part(void *context, int thread, int part, int parts) {
    Batch *batch = context;
    batch->faults[part] = FINE;
    FOR_EACH_ROW(index, batch, part, parts) {
        GameRow *row = row_at(batch, index);
        int64_t action = batch->arrays.actions[index];
        if (row->role == batch->role && !is_legal(batch, row, action)) {
            batch->faults[part] = index;
            return;
        }
        row->action = (int)action;
    }
}

static bool step_row(const Batch *batch, int index, GameRow *row, const Desk *desk) {
    State *state = state_of(row);
    if (state->actor == OVER)
        return begin_row(batch, index, row, desk);
    if (row->action == FORFEIT)
        state->actor = OVER;
    else
        row->moves += batch->rules->step(state, row->action);
    return go_on(batch, index, row, desk);
}

static void step_part(void *context, int thread, int part, int parts) {
    Batch *batch = context;
    FOR_EACH_ROW(index, batch, part, parts) {
        GameRow *row = row_at(batch, index);
        if (row->role == batch->role && !step_row(batch, index, row, &batch->desks[thread])) {
            batch->faults[part] = STUCK;
            return;
        }
    }
}

static void sample_part(void *context, int thread, int part, int parts) {
    const Batch *batch = context;
    FOR_EACH_ROW(index, batch, part, parts) {
        GameRow *row = row_at(batch, index);
        int choice = random_below(&row->sampling, row->legal_count);
        batch->arrays.actions[index] = legal_of(batch, row)[choice];
    }
}

static void value_part(void *context, int thread, int part, int parts) {
    const Batch *batch = context;
    const Desk *desk = &batch->desks[thread];
    FOR_EACH_ROW(index, batch, part, parts) {
        GameRow *row = row_at(batch, index);
        Thinker thinker = thinker_at(batch, desk, &row->sampling);
        float *values = batch->values + (size_t)index * state_of(row)->actions;
        value_actions(&thinker, state_of(row), batch->budget, desk->room, values);
    }
}

static int run_checked(Batch *batch, Job *job) {
    run_job(&batch->workers, job, batch);
    for (int part = 0; part < count_parts(&batch->workers); part++)
        if (batch->faults[part] != FINE)
            return batch->faults[part];
    return FINE;
}

static bool open_desk(Desk *desk, const Rules *rules) {
    desk->room = malloc(2 * rules->state_size);
    if ((desk->deal_counts = malloc(sizeof(DealCounts))))
        desk->deal_counts->is_counted = false;
    return desk->room && desk->deal_counts;
}

bool open_batch(Batch *batch, const Rules *rules, const State **starts, int size, int threads) {
    size_t bytes = sizeof(GameRow) + rules->state_size + starts[0]->actions * sizeof(Action);
    batch->rules = rules;
    batch->size = size;
    batch->row_size = (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    batch->rows = calloc(size, batch->row_size);
    batch->starts = malloc(batch->plan.turns * rules->state_size);
    if (!batch->rows || !batch->starts)
        return false;
    for (int start = 0; start < batch->plan.turns; start++)
        memcpy(batch->starts + start * rules->state_size, starts[start], rules->state_size);
    for (int seat = 0; seat < starts[0]->players; seat++)
        batch->has_learner |= batch->plan.roles[seat] == LEARNER;
    for (int thread = 0; thread < threads && batch->plan.weights; thread++)
        if (!open_desk(&batch->desks[thread], rules))
            return false;
    return start_workers(&batch->workers, threads - 1);
}

void close_batch(Batch *batch) {
    stop_workers(&batch->workers);
    for (Desk *desk = batch->desks; desk < batch->desks + MAX_THREADS; desk++) {
        free(desk->deal_counts);
        free(desk->room);
    }
    free(batch->rows);
    free(batch->starts);
}

int reset_batch(Batch *batch, uint64_t seed) {
    Rng seeds = {seed};
    for (int index = 0; index < batch->size; index++) {
        GameRow *row = row_at(batch, index);
        *row = (GameRow){.games = split_rng(&seeds)};
        row->sampling = split_rng(&seeds);
    }
    return run_checked(batch, reset_part);
}

int step_batch(Batch *batch, int role) {
    batch->role = role;
    int fault = run_checked(batch, check_part);
    return fault == FINE ? run_checked(batch, step_part) : fault;
}

void sample_batch(Batch *batch) { run_job(&batch->workers, sample_part, batch); }

void value_batch(Batch *batch, int budget, float *values) {
    batch->budget = budget;
    batch->values = values;
    run_job(&batch->workers, value_part, batch);
}

int64_t count_moves(const Batch *batch) {
    int64_t moves = 0;
    for (int index = 0; index < batch->size; index++)
        moves += row_at(batch, index)->moves;
    return moves;
}
