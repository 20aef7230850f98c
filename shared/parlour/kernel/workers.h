/* Threads that share out a job. They use Python's portable locks, and never hold the GIL. */
#pragma once

#include <stdbool.h>

enum { MAX_THREADS = 64 };

typedef void Job(void *context, int part, int parts);
typedef struct Worker Worker;

typedef struct {
    int count; /* beside the calling thread */
    Worker *each[MAX_THREADS - 1];
} Workers;

/* False if the system gives no more threads. Those that did start must still be stopped. */
bool start_workers(Workers *workers, int count);
/* Returns once every part is done. */
void run_job(const Workers *workers, Job *job, void *context);
void stop_workers(Workers *workers);
