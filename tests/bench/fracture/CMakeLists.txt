include(${PROJECT_SOURCE_DIR}/third_party/voro.cmake)
brz_add_benchmark(fracture brz_voro brz_test_support brisance::bullet)
target_compile_definitions(bench_fracture PRIVATE
    MANIFOLD_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/manifold_peer.cjs")
