#include "candidates.h"

#include <string.h>

#include "parlour/kernel/policy.h"

/* How many moves of several actions are drawn at random, and how freely. */
enum { DRAWS = 40 };
static const float WHIM = 0.05f;
/* A merit further below the best is fitted to few cases, and must not outweigh the playouts. */
static const float FURTHEST = 10;

static bool has_action(const Move *move, int action) {
    for (int index = 0; index < move->count; index++)
        if (move->actions[index] == action)
            return true;
    return false;
}

static int find_move(const Candidates *candidates, const Move *move) {
    for (int index = 0; index < candidates->count; index++) {
        const Move *other = &candidates->moves[index];
        bool is_same = other->count == move->count;
        for (int at = 0; at < move->count; at++)
            is_same &= has_action(other, move->actions[at]);
        if (is_same)
            return index;
    }
    return NOBODY;
}

/* Adds a move to the sorted list, which keeps only the best `room` moves. */
static void offer(Candidates *candidates, const Move *move, int room) {
    if (find_move(candidates, move) != NOBODY)
        return;
    int at = candidates->count;
    for (; at && move->regret < candidates->moves[at - 1].regret; at--)
        candidates->moves[at] = candidates->moves[at - 1];
    candidates->moves[at] = *move;
    candidates->count += candidates->count < room;
}

/* The move that begins with an option, and goes on with the best ones or with random ones. */
static Move complete(Thinker *thinker, State *state, const Options *options, const Option *option,
                     bool at_random) {
    Move move = {.bonus = option->bonus};
    for (Options next;; options = &next) {
        move.regret += (best_option(options)->merit - option->merit) * options->scale;
        move.actions[move.count++] = (Action)option->action;
        if (thinker->rules->step(state, option->action))
            return move;
        list_options(thinker, state, &next);
        option = at_random ? random_option(&next, WHIM, &thinker->rng) : best_option(&next);
    }
}

void list_candidates(Thinker *thinker, const State *state, State *scratch, const Move *wanted,
                     int64_t budget, Candidates *candidates) {
    int breadth = thinker->rules->strategy->breadth;
    Options options;
    list_options(thinker, state, &options);
    shorten(thinker, state, &options, budget);
    *candidates = (Candidates){.kept = NOBODY};
    for (int index = 0, draws = 0; index < options.count + draws; index++) {
        bool at_random = index >= options.count;
        const Option *first =
            at_random ? random_option(&options, WHIM, &thinker->rng) : &options.list[index];
        memcpy(scratch, state, thinker->rules->state_size);
        Move move = complete(thinker, scratch, &options, first, at_random);
        offer(candidates, &move, breadth);
        draws = move.count > 1 ? DRAWS : draws;
    }
    for (Move *move = candidates->moves; move < candidates->moves + candidates->count; move++)
        if (move->regret > FURTHEST * options.scale)
            move->regret = FURTHEST * options.scale;
    if (wanted->count && (candidates->kept = find_move(candidates, wanted)) == NOBODY) {
        Move *added = &candidates->moves[candidates->kept = candidates->count++];
        *added = *wanted;
        added->regret = added[-1].regret;
    }
}
