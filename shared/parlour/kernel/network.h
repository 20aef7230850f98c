/* A small neural network, whose inputs are facts that either hold or do not.

   Each fact has a row of weights. The rows of the facts that hold are added up, and a head turns
   that sum into one number. Every sum has a fixed order, so all processors give the same result. */
#pragma once

#include <stdint.h>

#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && defined(__GLIBC__)
/* Such a function is compiled for each width of vector, and the processor's own is used. */
#define VECTORISED __attribute__((flatten, target_clones("avx512f", "avx2", "default")))
/* GCC would first unroll so short a loop, and then fail to vectorise it. */
#define FOR_EACH_UNIT(unit, count)                                                                 \
    _Pragma("GCC unroll 1") for (int unit = 0; unit < (count); unit++)
#else
#define VECTORISED
#define FOR_EACH_UNIT(unit, count) for (int unit = 0; unit < (count); unit++)
#endif

enum { UNITS = 32, HEAD_UNITS = 16, MAX_FACTS = 32 };

typedef struct {
    float units[UNITS];
} Row;

typedef struct {
    int count;
    const Row *rows[MAX_FACTS];
} Facts;

/* A second layer, and a direct way from the first to the output. */
typedef struct {
    Row direct;
    float layer[UNITS][HEAD_UNITS], biases[HEAD_UNITS], outputs[HEAD_UNITS];
} Head;

/* What the layers hold, which learning needs beside the output. */
typedef struct {
    float first[UNITS], second[HEAD_UNITS], output;
} Activity;

/* Where learning adds up how each weight should change. `changes` is laid out as `weights` is. */
typedef struct {
    const float *weights;
    float *changes;
} Gradient;

/* A fact past the limit is left out, so the most important should come first. */
static inline void add_fact(Facts *facts, const Row *row) {
    if (facts->count < MAX_FACTS)
        facts->rows[facts->count++] = row;
}

static inline Row add_rows(Row sum, const Facts *facts) {
    /* No row is NULL. Without that test GCC joins two rounds, and does not vectorise them. */
    for (int index = 0; index < facts->count && facts->rows[index]; index++)
        for (int unit = 0; unit < UNITS; unit++)
            sum.units[unit] += facts->rows[index]->units[unit];
    return sum;
}

static inline float rectified(float value) { return value > 0 ? value : 0; }

/* Each long sum is made in several parts, which a processor can work on at once. */
static inline void run_head(const Head *restrict head, const Row *restrict sum,
                            Activity *restrict activity) {
    float even[HEAD_UNITS], odd[HEAD_UNITS] = {0}, terms[HEAD_UNITS], quarters[4];
    FOR_EACH_UNIT(unit, UNITS)
        activity->first[unit] = rectified(sum->units[unit]);
    for (int next = 0; next < HEAD_UNITS; next++)
        even[next] = head->biases[next];
    for (int unit = 0; unit < UNITS; unit += 2)
        FOR_EACH_UNIT(next, HEAD_UNITS) {
            even[next] += activity->first[unit] * head->layer[unit][next];
            odd[next] += activity->first[unit + 1] * head->layer[unit + 1][next];
        }
    FOR_EACH_UNIT(next, HEAD_UNITS)
        activity->second[next] = rectified(even[next] + odd[next]);
    FOR_EACH_UNIT(next, HEAD_UNITS)
        terms[next] = activity->second[next] * head->outputs[next];
    for (int first = 0; first < UNITS; first += HEAD_UNITS)
        FOR_EACH_UNIT(at, HEAD_UNITS)
            terms[at] += activity->first[first + at] * head->direct.units[first + at];
    FOR_EACH_UNIT(at, 4)
        quarters[at] = (terms[at] + terms[at + 4]) + (terms[at + 8] + terms[at + 12]);
    activity->output = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
}

/* The network's output for some facts, beside those whose rows make up `shared`. */
static inline float predict(const Head *head, const Row *shared, const Facts *facts) {
    Row sum = add_rows(*shared, facts);
    Activity activity;
    run_head(head, &sum, &activity);
    return activity.output;
}

static inline void *changes_of(const Gradient *gradient, const void *weights) {
    return gradient->changes + ((const float *)weights - gradient->weights);
}

static inline void change_rows(const Gradient *gradient, const Facts *facts, Row change) {
    for (int index = 0; index < facts->count; index++) {
        Row *row = changes_of(gradient, facts->rows[index]);
        for (int unit = 0; unit < UNITS; unit++)
            row->units[unit] += change.units[unit];
    }
}

/* Backpropagation: adds `error` times the derivative of a prediction by each weight. */
static inline void learn(const Gradient *gradient, const Head *head, const Facts *shared,
                         const Facts *facts, float error) {
    Row sum = add_rows(add_rows((Row){{0}}, shared), facts), change;
    Activity activity;
    run_head(head, &sum, &activity);
    Head *changes = changes_of(gradient, head);
    float errors[HEAD_UNITS];
    FOR_EACH_UNIT(next, HEAD_UNITS) {
        float passed = error * head->outputs[next];
        errors[next] = activity.second[next] > 0 ? passed : 0;
        changes->outputs[next] += error * activity.second[next];
        changes->biases[next] += errors[next];
    }
    for (int unit = 0; unit < UNITS; unit++) {
        change.units[unit] = 0;
        if (!activity.first[unit])
            continue;
        changes->direct.units[unit] += error * activity.first[unit];
        FOR_EACH_UNIT(next, HEAD_UNITS)
            changes->layer[unit][next] += errors[next] * activity.first[unit];
        float passed = error * head->direct.units[unit];
        for (int next = 0; next < HEAD_UNITS; next++)
            passed += errors[next] * head->layer[unit][next];
        change.units[unit] = passed;
    }
    change_rows(gradient, shared, change);
    change_rows(gradient, facts, change);
}
