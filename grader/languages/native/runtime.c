/* Linked into every program, as C or as C++. It stops endless loops, keeps output at a crash, and finds leaks. */
#include "counters.h"
#include <stdarg.h>
#ifndef _WIN32
#include <sys/mman.h>
#endif
#ifdef __linux__
#include <linux/sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

enum { COUNTS_FOR_A_FAILED_READ = 500 };
struct counters *propgrade_counters;

/* Only a copy returns. sandbox/executables/listening.py has the other side. */
static void make_copies(void) {
#ifdef __linux__
    int *thread; /* Where the library keeps the id of this thread, to which abort sends its signal. */
    if (prctl(PR_GET_TID_ADDRESS, &thread) || !thread || *thread != getpid()) return;
    for (long copy; (copy = syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0));)
        if (copy < 0) _exit(0);
    *thread = getpid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    usleep(0);
#endif
}

/* Constructors with a lower number run before the student's. */
__attribute__((constructor(101))) static void start(void) {
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0); /* It is a pipe there, which would hold back a prompt. */
    propgrade_counters = (struct counters *) calloc(1, sizeof(struct counters));
    propgrade_counters->left = INT64_MAX;
#else
    int file = atoi(getenv("PROPGRADE_COUNTERS"));
    propgrade_counters = (struct counters *) mmap(0, sizeof(struct counters), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (getenv("PROPGRADE_COPIES")) make_copies();
#endif
}

/* The compiler calls this at the start of each basic block. */
EXPORTED void __sanitizer_cov_trace_pc(void) {
    if (propgrade_counters && --propgrade_counters->left < 0) {
        fflush(stdout);
        _exit(1);
    }
}

/* A read that fails is slow, and a loop that repeats it is the commonest endless one. So it spends many counts. */
__attribute__((weak)) int scanf(const char *format, ...) {
    va_list places;
    va_start(places, format);
    int read = vscanf(format, places);
    va_end(places);
    if (read < 1) propgrade_counters->left -= COUNTS_FOR_A_FAILED_READ;
    return read;
}

/* Which edit is to run, in a build that has many. */
int propgrade_choice(void) { return propgrade_counters->choice; }

EXPORTED void __asan_on_error(void) { fflush(stdout); }
EXPORTED void __ubsan_on_report(void) { fflush(stdout); }

#ifdef FINDS_LEAKS
/* LeakSanitizer needs ptrace, which confinement refuses. So this keeps the blocks that are in use, and when main has
   returned, names the first that the program's own code asked for. Of two blocks with one slot, the later is missed. */
EXPORTED int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t), void (*)(const volatile void *));
EXPORTED size_t __asan_get_alloc_stack(void *block, void **frames, size_t most, int *thread);
EXPORTED void __real_exit(int status);
extern char __executable_start, etext;

enum { SLOTS = 2039 };
static const volatile void *in_use[SLOTS];
static int has_called_exit;

static void on_malloc(const volatile void *block, size_t size) {
    if (!in_use[(uintptr_t) block % SLOTS]) in_use[(uintptr_t) block % SLOTS] = block;
}

static void on_free(const volatile void *block) {
    if (in_use[(uintptr_t) block % SLOTS] == block) in_use[(uintptr_t) block % SLOTS] = 0;
}

/* It skips the destructors of local variables, so what is left after it is nobody's fault. */
EXPORTED void __wrap_exit(int status) {
    has_called_exit = 1;
    __real_exit(status);
}

__attribute__((constructor(101))) static void watch_memory(void) {
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

__attribute__((destructor(101))) static void report_a_leak(void) {
    for (int slot = 0; slot < SLOTS && !has_called_exit; slot++) {
        char *frames[30];
        int thread;
        size_t depth = in_use[slot] ? __asan_get_alloc_stack((void *) in_use[slot], (void **) frames, 30, &thread) : 0;
        if (depth > 1 && &__executable_start <= frames[1] && frames[1] < &etext) {
            fflush(stdout);
            fputs("==propgrade==leak\n", stderr);
            for (size_t at = 1; at < depth && &__executable_start <= frames[at] && frames[at] < &etext; at++)
                fprintf(stderr, "    #%zu (%s+%#tx)\n", at, getenv("PROPGRADE_NAME"), frames[at] - 1 - &__executable_start);
            return;
        }
    }
}
#endif
