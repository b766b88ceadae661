brz_add_benchmark(structure)
target_sources(bench_structure PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/lattice.c)
