/* Writes a snapshot of the wrecked workshop, for tests/compat/formats or tests/fuzz/snapshot. */
#include "support/snapshots.h"
#include "support/workshop.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[2], "wb") : NULL;
    if (!file) {
        (void)fprintf(stderr, "usage: %s SUM_OF_CORNERS FILE\n", argv[0]);
        return 2;
    }
    Workshop shop = build_workshop(new_bullet_world(NULL), (uint32_t)strtoul(argv[1], NULL, 10));
    wreck_workshop(&shop);
    Saved saved = save_world(shop.world);
    bool is_written = fwrite(saved.bytes, 1, saved.size, file) == saved.size;
    free(saved.bytes);
    brz_world_destroy(shop.world);
    return fclose(file) == 0 && is_written ? 0 : 1;
}
