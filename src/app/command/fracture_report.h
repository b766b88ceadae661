/* What `fracture` and `inspect` both say about a model. */
#ifndef BRZ_APP_COMMAND_FRACTURE_REPORT_H
#define BRZ_APP_COMMAND_FRACTURE_REPORT_H

#include <brisance/model.h>

#include <jansson.h>
#include <stdbool.h>

/* What it took to make a solid of the mesh: one line on standard output, or an object. */
void brz_print_repair(const brz_mesh_report *report);
json_t *brz_repair_json(const brz_mesh_report *report);

json_t *brz_warnings_json(brz_world *world, brz_model model);

#endif
