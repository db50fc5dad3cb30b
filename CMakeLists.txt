cmake_minimum_required(VERSION 3.20)
project(Ferrule VERSION 0.1.0 LANGUAGES C CXX)

# The same LLVM that build.rs would choose, unless LLVM_DIR names one.
find_program(FERRULE_LLVM_CONFIG NAMES $ENV{LLVM_CONFIG} $ENV{LLVM_SYS_221_PREFIX}/bin/llvm-config llvm-config-22)
mark_as_advanced(FERRULE_LLVM_CONFIG)
if(FERRULE_LLVM_CONFIG)
  execute_process(COMMAND "${FERRULE_LLVM_CONFIG}" --cmakedir OUTPUT_VARIABLE llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(LLVM 22.1 CONFIG QUIET HINTS "${llvm_hint}")
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "Ferrule needs LLVM 22.1. On Debian or Ubuntu, run scripts/install-deps test. "
                      "For an LLVM elsewhere, set LLVM_DIR to its lib/cmake/llvm folder.")
endif()

find_program(FERRULE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERRULE_CARGO)
  message(FATAL_ERROR "Ferrule needs Rust 1.88 or later; see https://rustup.rs")
endif()

set(cargo_folder "${PROJECT_BINARY_DIR}/cargo")
set(plugin "${cargo_folder}/release/libferrule.so")
set(environment "${CMAKE_COMMAND}" -E env "LLVM_CONFIG=${LLVM_TOOLS_BINARY_DIR}/llvm-config"
                "CARGO_TARGET_DIR=${cargo_folder}")

add_custom_target(ferrule ALL
  COMMAND ${environment} "${FERRULE_CARGO}" build --release --locked
  BYPRODUCTS "${plugin}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

find_program(FERRULE_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
if(FERRULE_LIT)
  add_custom_target(check-ferrule
    COMMAND ${environment} "${FERRULE_CARGO}" test --release --locked
    COMMAND ${environment} "${FERRULE_LIT}" -sv "-Dplugin=${plugin}" lit_tests
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  add_dependencies(check-ferrule ferrule)
else()
  message(STATUS "No check-ferrule target, since lit is missing. Run scripts/install-deps test.")
endif()
