brz_add_benchmark(structure brisance::bullet brz_test_support)
