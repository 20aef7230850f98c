#include "regrets.h"

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __forceinline
#endif

#define TINY 1e-15f

#define FOR_EACH_CHILD(child, node)                                                                \
    for (int child = node + 1; child < node + nodes[node].size; child += nodes[child].size)
#define FOR_EACH(at, width) for (int at = 0; at < (width); at++)
#define ROW(array, node) (walk->problem->array + (node) * BUCKETS)

typedef struct {
    const Problem *problem;
    int player;
    /* This iteration's weight in the averages, and the part of the earlier regrets that is kept. */
    float weight, kept;
    float by_level[LEVELS * BUCKETS];
} Walk;

/* These give a node's value for the walk's player, against the other's reach. Each width of range
 * has its own copy of the code, since loops of a fixed length are much faster. */
typedef void Visit(const Walk *walk, int node, const float *reach, float *value);
static Visit visit_current, visit_between, visit_last;

INLINE void visit(const Walk *walk, int node, const float *reach, float *value, int width) {
    (width == BUCKETS ? visit_current : width == BOTH ? visit_between : visit_last)(walk, node,
                                                                                    reach, value);
}

/* Multiplies a row by a matrix. `count` is a multiple of four: four rows at a time save stores. */
INLINE void multiply(float *restrict product, const float *restrict row,
                     const float *restrict matrix, int count, int width) {
    FOR_EACH(at, width)
        product[at] = 0;
    for (int done = 0; done < count; done += 4, matrix += 4 * width) {
        float a = row[done], b = row[done + 1], c = row[done + 2], d = row[done + 3];
        if (a != 0 || b != 0 || c != 0 || d != 0)
            FOR_EACH(at, width)
                product[at] += (a * matrix[at] + b * matrix[width + at]) +
                               (c * matrix[2 * width + at] + d * matrix[3 * width + at]);
    }
}

INLINE float sum(const float *row, int width) {
    float lanes[4] = {0}; /* a compiler may not reorder a sum to use vectors */
    for (int at = 0; at < width; at += 4)
        FOR_EACH(lane, 4)
            lanes[lane] += row[at + lane];
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/* The walk's player acts here, and learns: each action's next chance follows its regret. */
INLINE void choose(const Walk *walk, int node, const float *reach, float *restrict value,
                   int width) {
    const Node *nodes = walk->problem->nodes;
    Action *actions = walk->problem->actions;
    float worths[MAX_ACTIONS][BOTH], mean[BOTH], total[BOTH], kept = walk->kept;
    int number = 0;
    FOR_EACH(at, width)
        mean[at] = total[at] = 0;
    FOR_EACH_CHILD(child, node) {
        float *worth = worths[number++];
        visit(walk, child, reach, worth, width);
        FOR_EACH(at, width)
            mean[at] += actions[child].chances[at] * worth[at];
    }
    FOR_EACH(at, width)
        value[at] = mean[at];
    number = 0;
    FOR_EACH_CHILD(child, node) {
        const float *worth = worths[number++];
        FOR_EACH(at, width) {
            float grown = kept * actions[child].regrets[at] + (worth[at] - mean[at]);
            total[at] += actions[child].regrets[at] = grown > TINY ? grown : TINY;
        }
        if (width == BUCKETS)
            FOR_EACH(at, width) {
                value[at] += ROW(habits, child)[at] * (worth[at] - mean[at]);
                ROW(values, child)[at] += walk->weight * worth[at];
            }
    }
    FOR_EACH(at, width)
        total[at] = 1 / total[at];
    FOR_EACH_CHILD(child, node)
        FOR_EACH(at, width)
            actions[child].chances[at] = actions[child].regrets[at] * total[at];
}

/* The other player acts here. What its habits leave of a bucket follows the learnt chances. */
INLINE void await(const Walk *walk, int node, const float *reach, float *restrict value,
                  int width) {
    const Node *nodes = walk->problem->nodes;
    float onward[BOTH], worth[BOTH], left[BUCKETS];
    if (width == BUCKETS) {
        FOR_EACH(at, width)
            left[at] = 1;
        FOR_EACH_CHILD(child, node)
            FOR_EACH(at, width)
                left[at] -= ROW(habits, child)[at];
    }
    FOR_EACH(at, width)
        value[at] = 0;
    FOR_EACH_CHILD(child, node) {
        const float *chances = walk->problem->actions[child].chances;
        FOR_EACH(at, width) {
            float chance = chances[at];
            if (width == BUCKETS) {
                chance = ROW(habits, child)[at] + left[at] * chance;
                ROW(strategy, child)[at] += walk->weight * chance;
            }
            float part = reach[at] * chance;
            onward[at] = part > 1e-9f ? part : 0; /* a range of zeros is skipped */
        }
        visit(walk, child, onward, worth, width);
        FOR_EACH(at, width)
            value[at] += worth[at];
    }
}

/* Adds a showdown in which a higher level beats a lower one. */
INLINE void add_showdown(float *value, const float *reach, float stake) {
    float lead = -sum(reach, LEVELS);
    FOR_EACH(level, LEVELS) {
        value[level] += stake * (lead + reach[level]);
        lead += 2 * reach[level];
    }
}

/* Gives what the later rounds add to a showdown for the present stake. Levels are coarser than
 * buckets, so the showdown itself is left to the edges. */
static void value_later_rounds(const Walk *walk, int node, const float *reach, float *added) {
    Node here = walk->problem->nodes[node];
    float levels[LEVELS], halves[BOTH], later[BOTH] = {0}, *by_level = later + BUCKETS;
    multiply(levels, reach, walk->problem->futures, BUCKETS, LEVELS);
    if (here.kind == HALF_DEAL) {
        FOR_EACH(at, BUCKETS)
            halves[at] = reach[at] / 2;
        FOR_EACH(level, LEVELS)
            halves[BUCKETS + level] = levels[level] / 2;
        visit_between(walk, node + 1, halves, later);
        FOR_EACH(at, BOTH)
            later[at] /= 2;
    } else {
        visit_last(walk, node + 1, levels, by_level);
    }
    add_showdown(by_level, levels, -here.stake);
    multiply(added, by_level, walk->by_level, LEVELS, BUCKETS);
    FOR_EACH(at, BUCKETS)
        added[at] += later[at];
}

/* Values the end of the current round, where two holes that share a card cannot meet. */
static void end_round(const Walk *walk, int node, const float *reach, float *restrict value,
                      float stake, float total) {
    int kind = walk->problem->nodes[node].kind;
    multiply(value, reach, kind == FOLD ? walk->problem->meetings : walk->problem->edges, BUCKETS,
             BUCKETS);
    FOR_EACH(at, BUCKETS)
        value[at] *= kind == FOLD ? stake : -stake; /* the product had the rival in the rows */
    if (kind == HALF_DEAL || kind == FULL_DEAL) {
        float added[BUCKETS], met[BUCKETS], scale = 1 / total;
        value_later_rounds(walk, node, reach, added);
        multiply(met, reach, walk->problem->meetings, BUCKETS, BUCKETS);
        FOR_EACH(at, BUCKETS)
            value[at] += added[at] * (met[at] * scale);
    }
}

/* The holes that are still in buckets go to their levels. */
static void deal_the_rest(const Walk *walk, int node, const float *reach, float *value) {
    float levels[LEVELS];
    multiply(levels, reach, walk->problem->futures, BUCKETS, LEVELS);
    FOR_EACH(level, LEVELS)
        levels[level] += reach[BUCKETS + level];
    visit_last(walk, node + 1, levels, value + BUCKETS);
    multiply(value, value + BUCKETS, walk->by_level, LEVELS, BUCKETS);
}

INLINE void value_node(const Walk *walk, int node, const float *reach, float *value, int width) {
    Node here = walk->problem->nodes[node];
    float stake = here.kind == FOLD && walk->player == RIVAL ? -here.stake : here.stake;
    float total = sum(reach, width);
    bool is_decision = here.kind == HERO || here.kind == RIVAL;
    if (total == 0 && !(is_decision && width == BUCKETS)) {
        FOR_EACH(at, width)
            value[at] = 0;
    } else if (here.kind == walk->player) {
        choose(walk, node, reach, value, width);
    } else if (is_decision) {
        await(walk, node, reach, value, width);
    } else if (width == BUCKETS) {
        end_round(walk, node, reach, value, stake, total);
    } else if (here.kind == FOLD) {
        FOR_EACH(at, width)
            value[at] = stake * total;
    } else if (width == BOTH) {
        deal_the_rest(walk, node, reach, value);
    } else {
        FOR_EACH(at, width)
            value[at] = 0;
        add_showdown(value, reach, stake);
    }
}

static void visit_current(const Walk *walk, int node, const float *reach, float *value) {
    value_node(walk, node, reach, value, BUCKETS);
}

static void visit_between(const Walk *walk, int node, const float *reach, float *value) {
    value_node(walk, node, reach, value, BOTH);
}

static void visit_last(const Walk *walk, int node, const float *reach, float *value) {
    value_node(walk, node, reach, value, LEVELS);
}

static void start_evenly(const Problem *problem) {
    const Node *nodes = problem->nodes;
    FOR_EACH(node, problem->count) {
        int children = 0;
        FOR_EACH_CHILD(child, node)
            children++;
        FOR_EACH_CHILD(child, node)
            FOR_EACH(at, BOTH)
                problem->actions[child].chances[at] = 1 / (float)children;
    }
}

void solve(const Problem *problem, int iterations) {
    Walk walk = {.problem = problem};
    float value[BUCKETS];
    double triangle = iterations * (iterations + 1.0) / 2; /* its square is the sum of the cubes */
    FOR_EACH(at, BUCKETS)
        FOR_EACH(level, LEVELS)
            walk.by_level[level * BUCKETS + at] = problem->futures[at * LEVELS + level];
    start_evenly(problem);
    /* The first iterations play badly, so they count for little in the regrets and the averages. */
    for (double done = 1; done <= iterations; done++) {
        walk.weight = (float)(done * done * done / (triangle * triangle));
        walk.kept = (float)(done * done / (done * done + 4));
        for (walk.player = HERO; walk.player <= RIVAL; walk.player++)
            visit_current(&walk, 0, problem->ranges + (1 - walk.player) * BUCKETS, value);
    }
}

static bool is_subtree(const Node *nodes, int node, int end, int width, int depth) {
    Node here = nodes[node];
    int least = 1, most = 1, children = 0;
    if (here.size < 1 || here.size > end - node || depth > MAX_DEPTH)
        return false;
    if (here.kind == HERO || here.kind == RIVAL)
        most = MAX_ACTIONS;
    else if (here.kind == FOLD || (here.kind == SHOWDOWN && width != BOTH))
        least = most = 0;
    else if (here.kind == HALF_DEAL && width == BUCKETS)
        width = BOTH;
    else if (here.kind == FULL_DEAL && width != LEVELS)
        width = LEVELS;
    else
        return false;
    FOR_EACH_CHILD(child, node)
        if (++children > most || !is_subtree(nodes, child, node + here.size, width, depth + 1))
            return false;
    return children >= least;
}

bool is_tree(const Node *nodes, int count) {
    return count > 0 && nodes[0].size == count && is_subtree(nodes, 0, count, BUCKETS, 0);
}
