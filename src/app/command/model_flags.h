/* The flags of every command that reads a model, as rows for its table. */
#ifndef BRZ_APP_COMMAND_MODEL_FLAGS_H
#define BRZ_APP_COMMAND_MODEL_FLAGS_H

#include "app/command/command.h"
#include "app/scene/model_file.h"

/* clang-format off */
#define MODEL_FLAGS(options)                                                                       \
    {.name = "--up", .placeholder = "AXIS", .help = "the model's up, x, y or z: it becomes y [y]", \
     .kind = FLAG_AXIS, .value = &(options)->up, .is_given = &(options)->has_up},                  \
    {.name = "--scale", .placeholder = "S",                                                        \
     .help = "multiplies the model's lengths: 0.001 for millimetres [1]",                          \
     .kind = FLAG_NUMBER, .value = &(options)->scale, .low = LEAST_SCALE, .high = 1 / LEAST_SCALE}
/* clang-format on */

#endif
