#!/usr/bin/env bash
# The work of `./run cross PLATFORM...`, once that has installed the tools and built cross_host.
# Builds target/ for each platform and runs its tests. Then each host, and that of this machine,
# reads what all the others wrote. `check.sh --build PLATFORM TARGET` only builds that target.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
jobs=$(getconf _NPROCESSORS_ONLN)
mkdir -p build/cross
cd build/cross

# Debian's Emscripten needs Debian's Node modules, which another Node does not look for.
export NODE_PATH="${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs"
export WINEPREFIX=$PWD/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
# The other platforms are much slower, so they try fewer of the random fractures.
export BRZ_TEST_SEEDS=${BRZ_TEST_SEEDS:-10}
unset BRZ_TEST_MODELS

# configure PLATFORM
configure() {
    local options
    case $1 in
    windows)
        options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CROSSCOMPILING_EMULATOR=wine
            -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix
            -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix)
        local library
        WINEPATH=""
        for library in libstdc++-6.dll libwinpthread-1.dll; do
            WINEPATH+="$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)");"
        done
        export WINEPATH
        ;;
    aarch64)
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
            -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
            -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++)
        ;;
    wasm)
        options=("-DCMAKE_TOOLCHAIN_FILE=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake"
            -DCMAKE_CROSSCOMPILING_EMULATOR=node -DCMAKE_C_FLAGS=-msimd128
            "-DCMAKE_EXE_LINKER_FLAGS=-O0 -sWASM_BIGINT -sALLOW_MEMORY_GROWTH -sNODERAWFS -sEXIT_RUNTIME -sSINGLE_FILE")
        ;;
    esac
    cmake -S "$root/tests/cross/target" -B "$1" -G Ninja --log-level=WARNING "${options[@]}" \
        -DSOURCES="$root/build/sources" >/dev/null
}

# host NAME ARGUMENT...
host() {
    local name=$1
    shift
    case $name in
    native) ../tests/cross/cross_host "$@" ;;
    windows) wine windows/host.exe "$@" ;;
    windows-dll) wine windows/host_dll.exe "$@" ;;
    aarch64) qemu-aarch64 aarch64/host "$@" ;;
    wasm) node wasm/host.js "$@" ;;
    esac | sed "s/^/$name: /"
}

if [[ $1 == --build ]]; then
    configure "$2"
    exec cmake --build "$2" --parallel "$jobs" --target "$3"
fi

hosts=(native)
for platform in "$@"; do
    echo "-- $platform: building (at $SECONDS s)"
    configure "$platform"
    cmake --build "$platform" --parallel "$jobs" -- -k 20 | { grep -v '^\[' || true; }
    echo "-- $platform: testing (at $SECONDS s)"
    hosts+=("$platform")
    if [[ $platform == windows ]]; then
        hosts+=(windows-dll)
        [[ -d $WINEPREFIX ]] || wineboot --init >wineboot.log 2>&1
    fi
    ctest --test-dir "$platform" --parallel "$jobs" --timeout 600 --output-on-failure --no-tests=error |
        grep -v ' Start '
done

echo "-- exchanging snapshots and records (at $SECONDS s)"
reads=()
for name in "${hosts[@]}"; do
    host "$name" write "$name.bin"
    reads+=(read "$name.bin")
done
# The DLLs are the same build as the static libraries, so even the simulation must agree.
[[ ${hosts[*]} != *windows* ]] || cmp windows.bin windows-dll.bin
for name in "${hosts[@]}"; do
    host "$name" "${reads[@]}"
done
echo "-- passed: ${hosts[*]} (at $SECONDS s)"
