/* The file that a program shares with its supervisor. sandbox/executables/counters.py says what it means. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_VISITS = 5000, MOST_LINES = 4096, MOST_COMPARISONS = 1024 };
struct comparison { int64_t site, line, outcomes[3]; double gap; };
struct counters {
    int64_t left, choice, floats, chance, clock, leaned, visits;
    int64_t visited[MOST_VISITS], times[MOST_LINES];
    struct comparison comparisons[MOST_COMPARISONS];
};

#ifdef __cplusplus
#define EXPORTED extern "C"
#else
#define EXPORTED extern
#endif
EXPORTED struct counters *propgrade_counters;
