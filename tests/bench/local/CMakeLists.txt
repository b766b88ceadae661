brz_add_benchmark(local brisance::bullet brz_test_support)
target_sources(bench_local PRIVATE ../debris/host.cpp ../fracture/node.c)
target_compile_definitions(bench_local PRIVATE
    MANIFOLD_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/../fracture/manifold_peer.cjs")
