#!/usr/bin/env bash
# Runs frozen_test.c with the geometry code built by other compilers and flags.
#
#   tests/fracture/compilers.sh BUILD ["COMPILER FLAG..."...]
#
# BUILD is a static Release build, whose library supplies the rest. With no compiler given, it tries
# GCC and Clang at each level, and on x86-64 at each vector width that the processor has.
set -euo pipefail
library=$(realpath "${1:?give the build folder}")/src/libbrisance.a
shift
cd "$(dirname "$0")/../.."

variants=("$@")
if [[ $# -eq 0 ]]; then
    for compiler in gcc clang; do
        variants+=("$compiler -O0" "$compiler -O1 -DBRZ_NO_SIMD" "$compiler -O2" "$compiler -O3")
        if grep -qw avx2 /proc/cpuinfo; then
            variants+=("$compiler -O3 -mavx2 -mfma")
        fi
        if grep -qw avx512vl /proc/cpuinfo; then
            variants+=("$compiler -O3 -march=native -mprefer-vector-width=512")
        fi
    done
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0
for variant in "${variants[@]}"; do
    read -ra compile <<<"$variant"
    "${compile[@]}" -std=c11 -ffp-contract=off -fno-math-errno -D_POSIX_C_SOURCE=200809L \
        -Isrc -Isrc/include -Itests src/{base,geometry,geometry/{hollow,model,repair},fracture,fracture/{cut,patterns,rough}}/*.c \
        tests/fracture/{frozen_test,broken}.c tests/support/{check,shapes,solid_check}.c \
        "$library" -lcmocka -lm -pthread -o "$work/frozen"
    if "$work/frozen" >"$work/log" 2>&1; then
        echo "same bits: $variant"
    else
        echo "DIFFERENT: $variant"
        cat "$work/log"
        status=1
    fi
done
exit "$status"
