# Configure with -DCMAKE_HIP_COMPILER=clang++-22 -DCMAKE_HIP_ARCHITECTURES=gfx90a -DCMAKE_BUILD_TYPE=Release.
cmake_minimum_required(VERSION 3.21)
project(Filter LANGUAGES HIP)
find_package(Ferrule REQUIRED)
set_source_files_properties(../gpu/main.cu ../gpu/blur.cu PROPERTIES LANGUAGE HIP)

add_executable(whole ../gpu/main.cu)

# For AMD's GPUs, separate compilation always ends in LTO.
add_executable(separate ../gpu/main.cu ../gpu/blur.cu)
target_compile_definitions(separate PRIVATE SEPARATE)
target_compile_options(separate PRIVATE -fgpu-rdc)
target_link_options(separate PRIVATE -fgpu-rdc)

# The same with clang's new driver, and with the helper in a library.
add_library(blur STATIC ../gpu/blur.cu)
target_compile_options(blur PUBLIC --offload-new-driver -fgpu-rdc -foffload-lto)
add_executable(lto ../gpu/main.cu)
target_compile_definitions(lto PRIVATE SEPARATE)
target_link_libraries(lto PRIVATE blur)
target_link_options(lto PRIVATE --offload-new-driver -fgpu-rdc -foffload-lto)

ferrule_enable(whole separate blur lto)
