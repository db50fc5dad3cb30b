# A C program that uses the SPIR-V reader. Configure it with CMAKE_PREFIX_PATH set to where Ferrule is installed.
cmake_minimum_required(VERSION 3.20)
project(Translate LANGUAGES C)
find_package(Ferrule REQUIRED)

add_executable(translate translate.c)
target_link_libraries(translate PRIVATE Ferrule::spirv)

add_executable(translate-static translate.c)
target_link_libraries(translate-static PRIVATE Ferrule::spirv_static)
