# rattler-build build --recipe packaging/conda --channel conda-forge --variant llvm=21
package:
  name: ferrule
  version: 0.1.0

source:
  path: ../..

build:
  string: llvm${{ llvm }}_${{ hash }}
  skip: not linux
  dynamic_linking:
    # The plugins take LLVM from their host.
    overlinking_behavior: ignore

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - rust >=1.88
    - cmake >=3.20
    - make
  host:
    - llvmdev ${{ llvm }}.1.*
    - libclang ${{ llvm }}.1.*
    - clang ${{ llvm }}.1.*
    - zlib
    - zstd
  run:
    - libllvm${{ llvm }}
    # For ferrule-compare.
    - python >=3.9
    - binutils
  ignore_run_exports:
    from_package: [clang, libclang]

tests:
  - requirements:
      run:
        - clang ${{ llvm }}.1.*
    script:
      - ferrule-spirv-${{ llvm }} --version
      - >-
        ferrule-compare -- clang -O3 -c --offload-device-only --offload-arch=sm_80 --cuda-feature=+ptx80 -nogpuinc -nogpulib
        "$PREFIX/share/doc/Ferrule/examples/smooth.cu" | grep -e "3 -> 0"

about:
  summary: An LLVM pass plugin and SPIR-V reader for GPU and DSP code
  license: Apache-2.0 WITH LLVM-exception
  license_file: LICENSE
