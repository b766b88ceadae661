#!/usr/bin/env bash
# Makes the static site from the TypeScript and what Emscripten has linked:
#
#   bindings/web/site.sh NATIVE_FOLDER SITE_FOLDER
set -euo pipefail
native=$(realpath "${1:?give the folder of brisance.mjs}")
site=$(realpath -m "${2:?give the folder to fill}")
cd "$(dirname "$0")"
PATH=$PWD/node_modules/.bin:$PATH

if ! cmp -s package-lock.json node_modules/installed.json; then
    echo "Installing the packages of bindings/web/package-lock.json" >&2
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    cp package-lock.json node_modules/installed.json
fi

bundle=(esbuild --bundle --format=esm --target=es2022 --log-level=warning "--outdir=$site"
    "--alias:brisance-native=$native/brisance.mjs")
"${bundle[@]}" --minify playground/playground.ts
"${bundle[@]}" --external:three src/brisance.ts src/brisance-three.ts
tsc --project tsconfig.types.json --outDir "$site" --noCheck
rm "$site"/{core,meshes}.d.ts

mkdir -p "$site/draco"
cp node_modules/three/examples/jsm/libs/draco/gltf/draco_{decoder.wasm,wasm_wrapper.js} "$site/draco"
cp playground/{index.html,style.css} "$native/brisance.wasm" "$site"
