/* Hands the work to manifold_peer.cjs under Node, through files with no name. */
#include "bench/fracture/peers.h"
#include "bench/harness.h"

#include <sys/wait.h>
#include <unistd.h>

static void write_request(FILE *file, const brz_mesh_view *mesh, const SiteCloud *cloud,
                          uint32_t repeats) {
    (void)fprintf(file, "{\"repeats\":%u,\"positions\":[", repeats);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        brz_vec3 p = mesh->positions[i];
        (void)fprintf(file, "%s%.9g,%.9g,%.9g", i == 0 ? "" : ",", p.x, p.y, p.z);
    }
    (void)fputs("],\"indices\":[", file);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        (void)fprintf(file, "%s%u", i == 0 ? "" : ",", mesh->indices[i]);
    }
    (void)fputs(cloud ? "],\"cells\":" : "]", file);
    if (cloud) {
        voro_write_cells(cloud, file);
    }
    (void)fputs("}", file);
    rewind(file);
}

/* With no cloud, the one volume is that of the solid. */
double manifold_time_pieces(const brz_mesh_view *mesh, const SiteCloud *cloud, uint32_t repeats,
                            double *volumes) {
    FILE *request = tmpfile(), *reply = tmpfile();
    bench_require(request && reply, "cannot make a temporary file");
    write_request(request, mesh, cloud, repeats);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(request), STDIN_FILENO);
        dup2(fileno(reply), STDOUT_FILENO);
        execlp("node", "node", MANIFOLD_SCRIPT, (char *)NULL);
        _exit(127);
    }
    int status = 1;
    bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0,
                  "the peer needs node, and manifold-3d in NODE_PATH; ./run bench sets both up");
    rewind(reply);
    double time = 0;
    size_t count = cloud ? cloud->count : 1;
    bench_require(fread(&time, sizeof time, 1, reply) == 1 &&
                      fread(volumes, sizeof *volumes, count, reply) == count,
                  "the peer's reply is cut short");
    (void)fclose(request);
    (void)fclose(reply);
    return time;
}

double manifold_time_solid(const brz_mesh_view *mesh, uint32_t repeats, double *volume) {
    return manifold_time_pieces(mesh, NULL, repeats, volume);
}
