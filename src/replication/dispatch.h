/* The way of a record from its bytes to the thing that it is about. */
#ifndef BRZ_REPLICATION_DISPATCH_H
#define BRZ_REPLICATION_DISPATCH_H

#include "stage/stage.h"

/* A component that the world does not use is null. */
typedef struct Subjects {
    Stage *stage;
    struct Structures *structures;
    struct Props *props;
    struct Vehicles *vehicles;
} Subjects;

brz_status brz_apply_record(const Subjects *subjects, const void *data, size_t size);

#endif
