/* Linked into a watched build, as C or as C++. It notes lines and comparisons, and makes a solution into its twins. */
#include "counters.h"
#include <fenv.h>
#include <math.h>
#include <stdarg.h>
#include <time.h>

static int64_t line;
static void *frame;

void propgrade_at(int number) {
    line = number, frame = __builtin_frame_address(0);
    propgrade_counters->times[number]++;
    propgrade_counters->visited[propgrade_counters->visits++ % MOST_VISITS] = number;
}

/* No input at all is let through, since a run is made up without any only where the author's sample has none. */
void propgrade_read(int read, int wanted) {
    static int has_had_input;
    has_had_input |= read != EOF;
    if (read < wanted && has_had_input && getenv("PROPGRADE_ASSERTIONS")) {
        fputs("==propgrade==unread\n", stderr);
        _exit(1);
    }
}

static void note(void *caller, void *callers_frame, double gap) {
    if (callers_frame != frame || !isfinite(gap)) return; /* It is in a template of the library. */
    int64_t site = (char *) caller - (char *) propgrade_at;
    struct comparison *own = &propgrade_counters->comparisons[(uint64_t) site % MOST_COMPARISONS];
    if (!own->site) own->site = site, own->line = line;
    if (own->site != site) return;
    own->outcomes[(gap >= 0) + (gap > 0)]++;
    if (gap && (!own->gap || fabs(gap) < fabs(own->gap))) own->gap = gap;
}

/* The compiler calls these before each comparison. */
#define COMPARISON(name, type) \
    EXPORTED void __sanitizer_cov_trace_##name(type left, type right) { \
        note(__builtin_return_address(0), __builtin_frame_address(0), (double) left - (double) right); \
    }
COMPARISON(cmp1, int8_t) COMPARISON(const_cmp1, int8_t) COMPARISON(cmp2, int16_t) COMPARISON(const_cmp2, int16_t)
COMPARISON(cmp4, int32_t) COMPARISON(const_cmp4, int32_t) COMPARISON(cmp8, int64_t) COMPARISON(const_cmp8, int64_t)
COMPARISON(cmpf, float) COMPARISON(cmpd, double)
EXPORTED void __sanitizer_cov_trace_switch(uint64_t value, void *cases) {}

#ifndef _WIN32
/* A twin rounds whatever it reads or works out inexactly down, or else up. Only in printing does it round as usual. */
static void lean(void) {
    fesetround(!propgrade_counters->floats ? FE_TONEAREST : propgrade_counters->floats < 0 ? FE_DOWNWARD : FE_UPWARD);
}

static void stand_upright(void) {
    propgrade_counters->leaned |= fetestexcept(FE_INEXACT);
    fesetround(FE_TONEAREST);
}

#define PRINTING(call) { \
    va_list values; \
    va_start(values, format); \
    stand_upright(); \
    int count = call; \
    lean(); \
    va_end(values); \
    return count; \
}
int printf(const char *format, ...) PRINTING(vprintf(format, values))
int fprintf(FILE *file, const char *format, ...) PRINTING(vfprintf(file, format, values))
int sprintf(char *text, const char *format, ...) PRINTING(vsprintf(text, format, values))
int snprintf(char *text, size_t size, const char *format, ...) PRINTING(vsnprintf(text, size, format, values))

/* These two are weak, since a program may use their names for something else. */
__attribute__((weak)) int rand(void) {
    propgrade_counters->leaned = 1;
    return !propgrade_counters->chance ? random() : propgrade_counters->chance < 0 ? 0 : RAND_MAX - 1;
}

__attribute__((weak)) time_t time(time_t *result) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (propgrade_counters->clock) now.tv_sec = propgrade_counters->clock < 0 ? 981173106 : 2140000000;
    propgrade_counters->leaned = 1;
    return result ? *result = now.tv_sec : now.tv_sec;
}

#ifdef __cplusplus
#include <iostream>
struct Upright : std::num_put<char> {
    iter_type do_put(iter_type out, std::ios_base &stream, char fill, double number) const {
        stand_upright();
        out = std::num_put<char>::do_put(out, stream, fill, number);
        lean();
        return out;
    }
};
#endif

__attribute__((constructor(102))) static void start(void) {
#ifdef __cplusplus
    static std::ios_base::Init streams;
    std::locale::global(std::locale(std::locale(), new Upright));
    std::cout.imbue(std::locale());
#endif
    feclearexcept(FE_INEXACT);
    lean();
    atexit(stand_upright);
}
#endif
