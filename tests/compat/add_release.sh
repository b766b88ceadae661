#!/usr/bin/env bash
# Stores what a release promises: its headers, their description, and the command's flags.
#
#   tests/compat/add_release.sh BUILD 1.1
#
# BUILD is a Release build of this checkout. The release's programs are written by hand.
set -euo pipefail
build=$(realpath "${1:?give the build folder}")
release=${2:?give the release, such as 1.1}
cd "$(dirname "$0")"
if [[ -e $release/api.txt ]]; then
    echo "release $release is stored already, and never changes" >&2
    exit 2
fi

mkdir -p "$release/include/brisance"
cp ../../src/include/brisance/* "$release/include/brisance"
for command in fracture inspect list run view record check sweep; do
    "$build/brisance" "$command" --help | grep -oE '^  (-., )?--[a-z-]+' | xargs echo "$command"
done >"$release/flags.txt"
touch "$release/api.txt"
cmake --build "$build" --target "compat_${release}_api_old"
"$build/tests/compat/compat_${release}_api_old" >"$release/api.txt"
