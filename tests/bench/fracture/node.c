#include "bench/fracture/node.h"

#include "bench/harness.h"

#include <sys/wait.h>
#include <unistd.h>

FILE *begin_node_request(const brz_mesh_view *mesh, uint32_t repeats) {
    FILE *file = tmpfile();
    bench_require(file, "cannot make a temporary file");
    (void)fprintf(file, "{\"repeats\":%u,\"positions\":[", repeats);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        brz_vec3 p = mesh->positions[i];
        (void)fprintf(file, "%s%.9g,%.9g,%.9g", i == 0 ? "" : ",", p.x, p.y, p.z);
    }
    (void)fputs("],\"indices\":[", file);
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        (void)fprintf(file, "%s%u", i == 0 ? "" : ",", mesh->indices[i]);
    }
    (void)fputs("]", file);
    return file;
}

double ask_node(FILE *request, double *volumes, size_t count) {
    FILE *reply = tmpfile();
    bench_require(reply, "cannot make a temporary file");
    (void)fputs("}", request);
    rewind(request);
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
    bench_require(fread(&time, sizeof time, 1, reply) == 1 &&
                      fread(volumes, sizeof *volumes, count, reply) == count,
                  "the peer's reply is cut short");
    (void)fclose(request);
    (void)fclose(reply);
    return time;
}
