/* A progress bar on standard error, drawn only if that is a terminal. */
#ifndef BRZ_APP_COMMAND_PROGRESS_H
#define BRZ_APP_COMMAND_PROGRESS_H

#include <stdbool.h>

typedef struct Progress {
    const char *label;
    bool is_terminal, is_drawn;
    double start, last_drawn; /* s, by brz_clock() */
} Progress;

/* Wall-clock seconds from some fixed moment. */
double brz_clock(void);

Progress brz_start_progress(const char *label);
/* Cheap enough for every step: it draws ten times a second at most. */
void brz_show_progress(Progress *progress, double fraction);
/* Clears the line, for other output or for good. */
void brz_hide_progress(Progress *progress);

#endif
