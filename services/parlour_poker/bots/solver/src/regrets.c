#include "regrets.h"

#include <stddef.h>

#ifdef __GNUC__
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE static __forceinline
#endif

/* With this much reach added, a bucket that never comes to a node still learns a strategy there. */
#define TRACE 1e-6f
#define TINY 1e-20f

#define FOR_EACH_CHILD(child, node)                                                                \
    for (int child = node + 1; child < nodes[node].end; child = nodes[child].end)
#define FOR_EACH_BUCKET(bucket) for (int bucket = 0; bucket < width; bucket++)
#define ROW(array, node) (walk->problem->array + (ptrdiff_t)(node) * walk->problem->buckets)

typedef struct {
    const Problem *problem;
    int player;
    /* This iteration's weight in the average. At 0 the average plays, and nothing is learnt. */
    float weight;
    float by_level[LEVELS * MAX_BUCKETS];
} Walk;

/* These set a node's values for the walk's player, against the other's reach. Most nodes are of
 * later rounds, and a copy of the code for their fixed width is much faster. */
static void visit(const Walk *walk, int node, const float *reach);
static void visit_later(const Walk *walk, int node, const float *reach);

INLINE void add_scaled(float *restrict sum, const float *restrict row, float scale, int width) {
    if (scale != 0)
        FOR_EACH_BUCKET(at)
            sum[at] += scale * row[at];
}

/* Adds each of a matrix's rows, times its weight and the scale. Four at a time save stores. */
INLINE void add_rows(float *restrict sum, const float *restrict rows, const float *weights,
                     float scale, int count, int width) {
    int row = 0;
    for (; row + 4 <= count; row += 4, rows += 4 * width) {
        float a = scale * weights[row], b = scale * weights[row + 1];
        float c = scale * weights[row + 2], d = scale * weights[row + 3];
        FOR_EACH_BUCKET(at)
            sum[at] += (a * rows[at] + b * rows[width + at]) +
                       (c * rows[2 * width + at] + d * rows[3 * width + at]);
    }
    for (; row < count; row++, rows += width)
        add_scaled(sum, rows, scale * weights[row], width);
}

/* Makes the children's rows of `from` into chances, which are even where all are zero. */
INLINE void normalise(const Walk *walk, int node, const float *from, float *to, int width) {
    const Node *nodes = walk->problem->nodes;
    ptrdiff_t step = walk->problem->buckets;
    float total[MAX_BUCKETS];
    FOR_EACH_BUCKET(at)
        total[at] = 0;
    FOR_EACH_CHILD(child, node)
        FOR_EACH_BUCKET(at)
            total[at] += from[child * step + at] + TINY;
    FOR_EACH_CHILD(child, node)
        FOR_EACH_BUCKET(at)
            to[child * step + at] = (from[child * step + at] + TINY) / total[at];
}

INLINE void choose(const Walk *walk, int node, const float *reach, bool is_later, int width) {
    const Node *nodes = walk->problem->nodes;
    float *restrict value = ROW(values, node);
    FOR_EACH_CHILD(child, node) {
        (is_later ? visit_later : visit)(walk, child, reach);
        const float *chance = ROW(latest, child), *worth = ROW(values, child);
        FOR_EACH_BUCKET(at)
            value[at] += chance[at] * worth[at];
    }
    if (walk->weight == 0)
        return;
    FOR_EACH_CHILD(child, node) {
        float *restrict regret = ROW(regrets, child);
        const float *worth = ROW(values, child);
        FOR_EACH_BUCKET(at) {
            float grown = regret[at] + (worth[at] - value[at]);
            regret[at] = grown > 0 ? grown : 0;
        }
    }
    normalise(walk, node, walk->problem->regrets, walk->problem->latest, width);
}

INLINE void await(const Walk *walk, int node, const float *reach, bool is_later, int width) {
    const Node *nodes = walk->problem->nodes;
    float onward[MAX_BUCKETS], weight = walk->weight;
    FOR_EACH_CHILD(child, node) {
        const float *chance = ROW(latest, child);
        float *restrict average = ROW(strategy, child);
        FOR_EACH_BUCKET(at) {
            float part = reach[at] * chance[at];
            onward[at] = part > TINY ? part : 0; /* denormal numbers are slow */
            average[at] += weight * (onward[at] + TRACE * chance[at]);
        }
        (is_later ? visit_later : visit)(walk, child, onward);
        add_scaled(ROW(values, node), ROW(values, child), 1, width);
    }
}

INLINE float sum(const float *row, int width) {
    float lanes[4] = {0}; /* a compiler may not reorder a sum to use vectors */
    int at = 0;
    for (; at + 4 <= width; at += 4)
        for (int lane = 0; lane < 4; lane++)
            lanes[lane] += row[at + lane];
    for (; at < width; at++)
        lanes[0] += row[at];
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/* A higher level beats a lower one. */
INLINE void add_showdown(float *value, const float *reach, float stake) {
    float lead = -sum(reach, LEVELS);
    for (int level = 0; level < LEVELS; level++) {
        value[level] += stake * (lead + reach[level]);
        lead += 2 * reach[level];
    }
}

/* What the later round adds to a showdown for the present stake. */
static void add_later_round(const Walk *walk, int node, const float *reach, int width) {
    float levels[LEVELS] = {0}, *later = ROW(values, node + 1);
    add_rows(levels, walk->problem->futures, reach, 1, width, LEVELS);
    visit_later(walk, node + 1, levels);
    if (walk->player == HERO)
        add_rows(levels, walk->problem->futures, ROW(habitual, node), 1, width, LEVELS);
    add_showdown(later, levels, -walk->problem->nodes[node].stake);
    add_rows(ROW(values, node), walk->by_level, later, 1, LEVELS, width);
}

INLINE void value_node(const Walk *walk, int node, const float *reach, bool is_later) {
    Node here = walk->problem->nodes[node];
    int width = is_later ? LEVELS : walk->problem->buckets;
    float *value = ROW(values, node), whole[MAX_BUCKETS];
    FOR_EACH_BUCKET(at)
        value[at] = 0;
    if (here.kind == HERO || here.kind == RIVAL) {
        if (here.kind == walk->player)
            choose(walk, node, reach, is_later, width);
        else
            await(walk, node, reach, is_later, width);
        return;
    }
    FOR_EACH_BUCKET(at)
        whole[at] = reach[at];
    add_scaled(whole, ROW(habitual, node), walk->player == HERO, width);
    if (here.kind == FOLD) {
        float won = (walk->player == HERO ? here.stake : -here.stake) * sum(whole, width);
        FOR_EACH_BUCKET(at)
            value[at] = won;
    } else if (is_later) {
        add_showdown(value, whole, here.stake);
    } else {
        add_rows(value, walk->problem->edges, whole, -here.stake, width, width);
        if (here.kind == DEAL)
            add_later_round(walk, node, reach, width);
    }
    if (here.toll != 0 && walk->player == HERO && walk->weight != 0) {
        float toll = here.toll * sum(whole, width);
        FOR_EACH_BUCKET(at)
            value[at] -= toll;
    }
}

static void visit(const Walk *walk, int node, const float *reach) {
    value_node(walk, node, reach, false);
}

static void visit_later(const Walk *walk, int node, const float *reach) {
    value_node(walk, node, reach, true);
}

static void normalise_all(const Walk *walk, const float *from, float *to) {
    for (int node = 0; node < walk->problem->count; node++)
        if (walk->problem->nodes[node].kind <= RIVAL)
            normalise(walk, node, from, to, walk->problem->buckets);
}

void solve(const Problem *problem, int iterations) {
    Walk walk = {.problem = problem};
    int width = problem->buckets;
    FOR_EACH_BUCKET(at)
        for (int level = 0; level < LEVELS; level++)
            walk.by_level[level * width + at] = problem->futures[at * LEVELS + level];
    normalise_all(&walk, problem->regrets, problem->latest);
    for (int done = 1; done <= iterations; done++) {
        walk.weight = (float)done * (float)done;
        for (walk.player = HERO; walk.player <= RIVAL; walk.player++)
            visit(&walk, 0, problem->ranges + (1 - walk.player) * width);
    }
    normalise_all(&walk, problem->strategy, problem->latest);
    normalise_all(&walk, problem->strategy, problem->strategy);
    walk.player = HERO, walk.weight = 0;
    visit(&walk, 0, problem->ranges + width);
}

static bool is_subtree(const Node *nodes, int node, int end, int depth) {
    Node here = nodes[node];
    bool is_leaf = here.kind == FOLD || here.kind == SHOWDOWN;
    if (here.kind < HERO || here.kind > DEAL || here.end <= node || here.end > end)
        return false;
    if (depth > MAX_DEPTH || is_leaf != (here.end == node + 1))
        return false;
    FOR_EACH_CHILD(child, node)
        if (!is_subtree(nodes, child, here.end, depth + 1))
            return false;
    return true;
}

bool is_tree(const Node *nodes, int count) {
    return count > 0 && nodes[0].end == count && is_subtree(nodes, 0, count, 0);
}
