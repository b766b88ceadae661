/* Meshes, colliders and models in snapshots. Each function returns what it was given, or in a load
 * what it read, which is borrowed from the archive. Any may be null. */
#ifndef BRZ_GEOMETRY_SAVE_H
#define BRZ_GEOMETRY_SAVE_H

#include "base/archive.h"
#include "geometry/collider.h"
#include "geometry/model/model.h"

/* One with a key, or of a model with a key, is stored as that key. */
Mesh *brz_archive_mesh(Archive *archive, Mesh *mesh);
Collider *brz_archive_collider(Archive *archive, Collider *collider);
Model *brz_archive_model(Archive *archive, Model *model);

/* The same, for a field that holds a reference. */
void brz_archive_held_mesh(Archive *archive, Mesh **mesh);
void brz_archive_held_collider(Archive *archive, Collider **collider);

/* Takes the key from the mesh or the model that has it. */
void brz_withdraw_key(Context *context, const HandleKind *kind, uint64_t key);
/* Comes first. Finds what has a key and a handle, whether or not anything uses it. */
void brz_gather_keyed_geometry(Archive *archive);

/* Those of a mesh whose vertices have been archived. */
void brz_archive_bounds(Archive *archive, Mesh *mesh);
void brz_archive_affine(Archive *archive, Affine *affine);
void brz_archive_mass(Archive *archive, MassProperties *mass);
/* Takes a load's own reference to a mesh, which lasts until the load ends. */
Mesh *brz_borrow_mesh(Archive *archive, Mesh *mesh);

/* Between save_mesh.c and save_model.c */

/* Whether the object is stored as this key. */
bool brz_bears_key(Archive *archive, const HandleKind *kind, uint64_t key, void *object);
/* A load gets the world's object with the key that it reads, and 0 gives null. */
void *brz_archive_key(Archive *archive, const HandleKind *kind, uint64_t key, void *object);
/* Archives whether the mesh is one of a model with a key, and which. */
Mesh *brz_archive_mesh_of_model(Archive *archive, Mesh *mesh);

#endif
