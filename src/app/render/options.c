/* The flags that shape a picture. */
#include "app/render/overlays.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALLEST_SIDE 64
#define LARGEST_SIDE 8192
#define FARTHEST 1e9 /* m */

const char brz_picture_flags_help[] =
    "  --size WxH            pixels of the whole sheet or window, each 64 to 8192\n"
    "  --moments N           pictures on the sheet, 1 to 64 [6]; 1 gives one large picture\n"
    "  --at T,T,...          their times in seconds [chosen from what happens]\n"
    "  --overlay NAME,...    colliders, contacts, bonds, anchors, load\n"
    "  --camera EYE,TARGET   X,Y,Z,X,Y,Z and, if wanted, the vertical field of view in degrees\n"
    "  --labels on|off       times and captions [on]\n"
    "  --dust on|off         dust from effects and demolitions [on]\n";

/* How many there were, or 0 unless all of the text is at most `capacity` finite numbers. */
static uint32_t read_numbers(const char *text, double *numbers, uint32_t capacity) {
    for (uint32_t count = 0; count < capacity; count++) {
        char *end = NULL;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count]) || (*end && *end != ',')) {
            return 0;
        }
        if (!*end) {
            return count + 1;
        }
        text = end + 1;
    }
    return 0;
}

static bool read_size(PictureOptions *options, const char *text) {
    char *end = NULL;
    long width = strtol(text, &end, 10);
    if (*end != 'x' && *end != 'X') {
        return false;
    }
    long height = strtol(end + 1, &end, 10);
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return !*end && width >= SMALLEST_SIDE && width <= LARGEST_SIDE && height >= SMALLEST_SIDE &&
           height <= LARGEST_SIDE;
}

static bool read_moments(PictureOptions *options, const char *text) {
    char *end = NULL;
    long count = strtol(text, &end, 10);
    bool agrees = !options->has_times || count == (long)options->moment_count;
    options->moment_count = (uint32_t)count;
    return !*end && count >= 1 && count <= MAX_MOMENTS && agrees;
}

static bool read_times(PictureOptions *options, const char *text) {
    uint32_t count = read_numbers(text, options->times, MAX_MOMENTS);
    bool is_good = count > 0 && options->times[0] >= 0 &&
                   (options->has_times || !options->moment_count || options->moment_count == count);
    for (uint32_t i = 1; i < count; i++) {
        is_good &= options->times[i] > options->times[i - 1];
    }
    options->has_times = true;
    options->moment_count = count;
    return is_good;
}

static bool read_overlays(PictureOptions *options, const char *text) {
    for (;;) {
        size_t length = strcspn(text, ",");
        int index = 0;
        while (index < OVERLAY_COUNT && (strlen(brz_overlay_names[index]) != length ||
                                         strncmp(brz_overlay_names[index], text, length) != 0)) {
            index++;
        }
        options->overlays |= 1U << index;
        if (index == OVERLAY_COUNT || !text[length]) {
            return index < OVERLAY_COUNT;
        }
        text += length + 1;
    }
}

static bool read_camera(PictureOptions *options, const char *text) {
    double numbers[7] = {0};
    uint32_t count = read_numbers(text, numbers, 7);
    Vec3 eye = v3(numbers[0], numbers[1], numbers[2]);
    Vec3 target = v3(numbers[3], numbers[4], numbers[5]);
    options->viewpoint = (Viewpoint){true, eye, target, numbers[6] * PI / 180};
    return v3_distance(eye, target) >= 1e-4 && v3_length(eye) + v3_length(target) <= FARTHEST &&
           (count == 6 || (count == 7 && numbers[6] >= 1 && numbers[6] <= 150));
}

static bool read_switch(const char *text, bool *is_off) {
    *is_off = strcmp(text, "off") == 0;
    return *is_off || strcmp(text, "on") == 0;
}

static bool read_labels(PictureOptions *options, const char *text) {
    return read_switch(text, &options->hides_labels);
}

static bool read_dust(PictureOptions *options, const char *text) {
    return read_switch(text, &options->hides_dust);
}

typedef struct PictureFlag {
    const char *name;
    bool (*read)(PictureOptions *options, const char *text);
    const char *wanted;
} PictureFlag;

static const PictureFlag *find_flag(const char *name) {
    static const PictureFlag flags[] = {
        {"--size", read_size, "a width and a height from 64 to 8192, such as 1600x900"},
        {"--moments", read_moments, "a count from 1 to 64, which with --at is that of its times"},
        {"--at", read_times,
         "up to 64 rising times from 0, such as 0,0.5,2, and with --moments that many"},
        {"--overlay", read_overlays, "some of colliders, contacts, bonds, anchors and load"},
        {"--camera", read_camera,
         "an eye and a target apart from it, as X,Y,Z,X,Y,Z, then perhaps 1 to 150 degrees"},
        {"--labels", read_labels, "on or off"},
        {"--dust", read_dust, "on or off"},
    };
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (strcmp(flags[i].name, name) == 0) {
            return &flags[i];
        }
    }
    return NULL;
}

bool brz_is_picture_flag(const char *flag) {
    return find_flag(flag) != NULL;
}

brz_status brz_read_picture_flag(PictureOptions *options, const char *flag, const char *value,
                                 brz_error *error) {
    const PictureFlag *found = find_flag(flag);
    PictureOptions changed = *options;
    if (found && found->read(&changed, value)) {
        *options = changed;
        return BRZ_OK;
    }
    if (found) {
        snprintf(error->message, sizeof error->message, "%s takes %s, not \"%.100s\"", flag,
                 found->wanted, value);
    } else {
        snprintf(error->message, sizeof error->message, "%.100s is not a picture flag", flag);
    }
    error->status = BRZ_ERROR_ARGUMENT;
    return error->status;
}
