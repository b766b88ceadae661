/* Plays a GLB file by glTF's rules, sharing no code with the writer. */
#ifndef BRZ_TESTS_RENDER_PLAYBACK_H
#define BRZ_TESTS_RENDER_PLAYBACK_H

#include "render/studio.h"

#include <jansson.h>

typedef struct Playback {
    Context *context;
    char *bytes;
    const char *binary;
    json_t *root;
} Playback;

/* What is seen of one visual. */
typedef struct Sighting {
    int nodes; /* that are not hidden; the rest is about the last of them */
    Vec3 position, scale;
    Quat rotation;
    double top; /* of its mesh */
} Sighting;

/* Writes the studio's film, and loads it. */
Playback play_back(Studio *studio);
void end_playback(Playback *playback);

Sighting sight(const Playback *playback, const Visual *visual, double time);
size_t count_of(const Playback *playback, const char *list);

#endif
