brz_add_benchmark(frame brisance::bullet brz_test_support)
