#include "app/command/progress.h"

#include "base/vector.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };

double brz_clock(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

Progress brz_start_progress(const char *label) {
    const char *terminal = getenv("TERM");
    bool is_dumb = terminal && strcmp(terminal, "dumb") == 0;
    return (Progress){
        .label = label, .is_terminal = isatty(STDERR_FILENO) && !is_dumb, .start = brz_clock()};
}

void brz_show_progress(Progress *progress, double fraction) {
    double now = progress->is_terminal ? brz_clock() : 0;
    if (!progress->is_terminal || now < progress->last_drawn + 0.1) {
        return;
    }
    fraction = clamp(fraction, 0, 1);
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
    char left[32] = "";
    double elapsed = now - progress->start;
    if (fraction > 0 && elapsed > 1) {
        (void)snprintf(left, sizeof left, ", %.0f s left", elapsed * (1 - fraction) / fraction);
    }
    (void)fprintf(stderr, "\r%.20s [%s] %3.0f%%%s\033[K", progress->label, bar, 100 * fraction,
                  left);
    progress->last_drawn = now;
    progress->is_drawn = true;
}

void brz_hide_progress(Progress *progress) {
    if (progress->is_drawn) {
        (void)fputs("\r\033[K", stderr);
        progress->is_drawn = false;
    }
}
