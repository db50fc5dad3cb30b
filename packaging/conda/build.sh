#!/usr/bin/env bash
set -euo pipefail
export LLVM_CONFIG=$PREFIX/bin/llvm-config
# conda's compiler is not named cc, and its C library lies where bindgen would not look.
host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
export "CARGO_TARGET_${host}_LINKER=$CC"
export BINDGEN_EXTRA_CLANG_ARGS="--sysroot=$CONDA_BUILD_SYSROOT"
cmake -B build "-DCMAKE_INSTALL_PREFIX=$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib
cmake --build build
cmake --install build
