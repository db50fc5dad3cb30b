# A project that uses Ferrule. Configure it with -DCMAKE_C_COMPILER=clang-22, and either with CMAKE_PREFIX_PATH set to
# where Ferrule is installed, or with FERRULE_GIT set to its repository.
cmake_minimum_required(VERSION 3.20)
project(Checksum LANGUAGES C)

if(FERRULE_GIT)
  include(FetchContent)
  FetchContent_Declare(Ferrule GIT_REPOSITORY "${FERRULE_GIT}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Ferrule)
else()
  find_package(Ferrule REQUIRED)
endif()

add_executable(checksum main.c words.c)
target_compile_options(checksum PRIVATE -O2 -flto=full)
target_link_options(checksum PRIVATE -O2 -flto=full)
ferrule_enable(checksum)

file(REAL_PATH "${CMAKE_C_COMPILER}" compiler)
cmake_path(GET compiler PARENT_PATH tools)
find_program(LIT NAMES lit lit.py HINTS "${tools}" "${tools}/../build/utils/lit")
add_custom_target(check
  COMMAND "${LIT}" -v "-Dtools=${tools}" "-Dplugin=${FERRULE_PLUGIN}" "-Dprogram=$<TARGET_FILE:checksum>"
          "${PROJECT_SOURCE_DIR}/tests"
  DEPENDS checksum
  VERBATIM)
