# Configure with -DCMAKE_CUDA_COMPILER=clang++-22 -DCMAKE_CUDA_ARCHITECTURES=90 -DCMAKE_BUILD_TYPE=Release.
cmake_minimum_required(VERSION 3.20)
project(Filter LANGUAGES CUDA)
find_package(Ferrule REQUIRED)

add_executable(whole ../gpu/main.cu)

# CMake runs nvlink itself, which finds no device code in the objects of clang's new driver.
add_executable(separate ../gpu/main.cu ../gpu/blur.cu)
target_compile_options(separate PRIVATE --no-offload-new-driver)
target_compile_definitions(separate PRIVATE SEPARATE)
set_target_properties(separate PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

# CMake has no device LTO for clang, so clang links the device code itself. For that, ptxas must be on the path.
add_executable(lto ../gpu/main.cu ../gpu/blur.cu)
target_compile_definitions(lto PRIVATE SEPARATE)
target_compile_options(lto PRIVATE --offload-new-driver -fgpu-rdc -foffload-lto)
target_link_options(lto PRIVATE --offload-link)

ferrule_enable(whole separate lto)
