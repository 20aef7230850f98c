#include <Python.h>

#include "workers.h"

#include <stdlib.h>

/* Waking a thread takes as long as a step of a batch, so a thread polls for a while first. */
enum { POLLS = 4000 };

struct Worker {
    PyThread_type_lock offered, done; /* each is held, and released once as a signal */
    Workers *team;                    /* NULL to end the thread */
    int number;
};

static void wait_for(PyThread_type_lock signal) {
    for (int poll = 0; poll < POLLS; poll++)
        if (PyThread_acquire_lock(signal, NOWAIT_LOCK))
            return;
    PyThread_acquire_lock(signal, WAIT_LOCK);
}

static PyThread_type_lock new_signal(void) {
    PyThread_type_lock signal = PyThread_allocate_lock();
    if (signal)
        PyThread_acquire_lock(signal, WAIT_LOCK);
    return signal;
}

static void free_signal(PyThread_type_lock signal) {
    if (signal) {
        PyThread_release_lock(signal);
        PyThread_free_lock(signal);
    }
}

static void free_worker(Worker *worker) {
    free_signal(worker->offered);
    free_signal(worker->done);
    free(worker);
}

/* A thread takes its own parts, whose rows are in its cache, and then helps one that is behind. */
static int claim_part(Workers *team, int thread) {
    int threads = team->count + 1, part = -1;
    wait_for(team->claiming);
    for (int other = 0; other < threads && part < 0; other++) {
        Range *left = &team->left[(thread + other) % threads];
        if (left->first < left->end)
            part = other ? --left->end : left->first++;
    }
    PyThread_release_lock(team->claiming);
    return part;
}

static void do_parts(Workers *team, int thread) {
    for (int part; (part = claim_part(team, thread)) >= 0;)
        team->job(team->context, thread, part, count_parts(team));
}

/* The thread frees its own worker, so that nobody has to wait for its end. */
static void work(void *argument) {
    Worker *worker = argument;
    for (wait_for(worker->offered); worker->team; wait_for(worker->offered)) {
        do_parts(worker->team, worker->number);
        PyThread_release_lock(worker->done);
    }
    wait_for(worker->done);
    free_worker(worker);
}

bool start_workers(Workers *workers, int count) {
    if (count && !(workers->claiming = PyThread_allocate_lock()))
        return false;
    while (workers->count < count) {
        Worker *worker = malloc(sizeof *worker);
        if (!worker)
            return false;
        *worker = (Worker){.offered = new_signal(), .done = new_signal()};
        worker->team = workers;
        worker->number = workers->count + 1;
        if (!worker->offered || !worker->done ||
            PyThread_start_new_thread(work, worker) == (unsigned long)-1) {
            free_worker(worker);
            return false;
        }
        workers->each[workers->count++] = worker;
    }
    return true;
}

int count_parts(const Workers *workers) {
    return workers->count ? (workers->count + 1) * PARTS_PER_THREAD : 1;
}

void run_job(Workers *workers, Job *job, void *context) {
    if (!workers->count) {
        job(context, 0, 0, 1);
        return;
    }
    workers->job = job;
    workers->context = context;
    for (int thread = 0; thread <= workers->count; thread++)
        workers->left[thread] = (Range){thread * PARTS_PER_THREAD, (thread + 1) * PARTS_PER_THREAD};
    for (int index = 0; index < workers->count; index++)
        PyThread_release_lock(workers->each[index]->offered);
    do_parts(workers, 0);
    /* An offer that nobody took is taken back: the machine is busy, or this process is a fork and
       has no other threads. */
    for (int index = 0; index < workers->count; index++)
        if (!PyThread_acquire_lock(workers->each[index]->offered, NOWAIT_LOCK))
            wait_for(workers->each[index]->done);
}

void stop_workers(Workers *workers) {
    while (workers->count) {
        Worker *worker = workers->each[--workers->count];
        worker->team = NULL;
        PyThread_release_lock(worker->offered);
        PyThread_release_lock(worker->done);
    }
    if (workers->claiming)
        PyThread_free_lock(workers->claiming);
    workers->claiming = NULL;
}
