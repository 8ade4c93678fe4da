/* A limit is an error, and the host lives on. */
#define _POSIX_C_SOURCE 200809L
#include <assert.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "enumera.h"

#define OK(call) assert((call) == ENUMERA_STATUS_OK)

/* Stands for a busy machine: the call that it interrupts passes its timeout. */
static void stall(int signal) {
    (void)signal;
    sleep(4);
}

static void a_timeout_is_not_remembered(void) {
    EnumeraModel *model;
    EnumeraSpace *space;
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGALRM};
    struct itimerspec soon = {.it_value = {.tv_nsec = 1000000}};
    timer_t timer;
    OK(enumera_model_load("queens", &model));
    OK(enumera_model_limits(model, 0, 3.5));
    OK(enumera_open(model, &space));
    signal(SIGALRM, stall);
    assert(!timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) && !timer_settime(timer, 0, &soon, NULL));
    assert(enumera_shape(space, NULL, NULL) == ENUMERA_STATUS_LIMIT && strstr(enumera_error(), "time limit"));
    OK(enumera_shape(space, NULL, NULL));
    enumera_close(space);
    enumera_model_free(model);
}

static void a_cap_on_data_is_an_error(void) {
    EnumeraModel *model;
    EnumeraSpace *space;
    struct rlimit cap = {24 << 20, 24 << 20};
    assert(!setrlimit(RLIMIT_DATA, &cap));
    OK(enumera_model_load("queens", &model));
    OK(enumera_model_set(model, "n", 16));
    OK(enumera_model_limits(model, 1 << 30, 0));
    OK(enumera_open(model, &space));
    assert(enumera_shape(space, NULL, NULL) == ENUMERA_STATUS_LIMIT && strstr(enumera_error(), "ulimit -d"));
    enumera_close(space);
    enumera_model_free(model);
}

int main(void) {
    a_timeout_is_not_remembered();
    a_cap_on_data_is_an_error();
    return 0;
}
