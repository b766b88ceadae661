/* Hands work to manifold_peer.cjs under Node, through files with no name. */
#ifndef BRZ_TESTS_BENCH_FRACTURE_NODE_H
#define BRZ_TESTS_BENCH_FRACTURE_NODE_H

#include <brisance/mesh.h>
#include <stdio.h>

/* A JSON object that is still open, for the caller to add members to. */
BRZ_EXTERN FILE *begin_node_request(const brz_mesh_view *mesh, uint32_t repeats);
/* Closes the request, and returns the peer's time in ms. */
BRZ_EXTERN double ask_node(FILE *request, double *volumes, size_t count);

#endif
