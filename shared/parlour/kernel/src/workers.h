/* Threads that share out a job. They use Python's portable locks, and never hold the GIL. */
#pragma once

#include <stdbool.h>

enum { MAX_THREADS = 64, PARTS_PER_THREAD = 16, MAX_PARTS = MAX_THREADS * PARTS_PER_THREAD };

typedef void Job(void *context, int thread, int part, int parts);
typedef struct Worker Worker;

typedef struct {
    int first, end;
} Range;

typedef struct {
    int count; /* beside the calling thread */
    Worker *each[MAX_THREADS - 1];
    Job *job;
    void *context;
    void *claiming;          /* the lock on `left` */
    Range left[MAX_THREADS]; /* by thread, its parts that nobody has begun */
} Workers;

/* False if the system gives no more threads. Those that did start must still be stopped. */
bool start_workers(Workers *workers, int count);
int count_parts(const Workers *workers);
/* Returns once every part is done. */
void run_job(Workers *workers, Job *job, void *context);
void stop_workers(Workers *workers);
