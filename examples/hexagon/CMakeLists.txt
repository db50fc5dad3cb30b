# Configure with --toolchain toolchain.cmake -DCMAKE_C_COMPILER=clang-22 -DCMAKE_BUILD_TYPE=Release.
cmake_minimum_required(VERSION 3.21)
project(Brighten LANGUAGES C)
find_package(Ferrule REQUIRED)

add_library(brighten STATIC brighten.c)
ferrule_enable(brighten)
