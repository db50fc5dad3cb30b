cmake_minimum_required(VERSION 3.20)
project(Ferrule VERSION 0.1.0 DESCRIPTION "An LLVM pass plugin and SPIR-V reader for GPU and DSP code" LANGUAGES C CXX)
string(COMPARE NOTEQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_fetched)

include(cmake/FerruleChooseLLVM.cmake)
list(GET llvm_majors 0 plain_major)
list(JOIN llvm_majors ", " listed)
message(STATUS "Ferrule builds for LLVM ${listed}")

find_program(FERRULE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERRULE_CARGO)
  message(FATAL_ERROR "Ferrule needs Rust 1.88 or later; see https://rustup.rs")
endif()
set(FERRULE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds; projects may share one")

include(cmake/FerruleSpirv.cmake)
set(plugins "${PROJECT_BINARY_DIR}/plugins")
file(MAKE_DIRECTORY "${plugins}")
_ferrule_ask(cargos_choice "${PROJECT_SOURCE_DIR}/scripts/llvm-bindir")
set(builds "")
set(products "")
foreach(major IN LISTS llvm_majors)
  set(folder "${FERRULE_CARGO_TARGET_DIR}")
  if(NOT major EQUAL plain_major)
    string(APPEND folder "/llvm-${major}")
  endif()
  set(environment_${major} "${CMAKE_COMMAND}" -E env "CARGO_TARGET_DIR=${folder}")
  # A changed variable makes cargo build again, so it is set only where the build scripts might find another LLVM.
  if(llvm_is_named OR NOT llvm_${major}_bindir STREQUAL cargos_choice)
    list(APPEND environment_${major} "LLVM_CONFIG=${llvm_${major}_bindir}/llvm-config")
  endif()
  set(built_${major} "${folder}/release")
  list(APPEND builds COMMAND ${environment_${major}} "${FERRULE_CARGO}" build --release --locked)
  foreach(file libferrule.so ferrule-spirv libferrule_spirv.so libferrule_spirv.a)
    list(APPEND products "${built_${major}}/${file}")
  endforeach()
  file(CREATE_LINK "${built_${major}}/libferrule.so" "${plugins}/libferrule-${major}.so" SYMBOLIC)
endforeach()

set(forwarder "${built_${plain_major}}/libferrule_forwarder.so")
set(FERRULE_PLUGIN "${built_${plain_major}}/libferrule.so" CACHE INTERNAL "")
if(NOT llvm_majors STREQUAL plain_major)
  set(FERRULE_PLUGIN "${plugins}/libferrule.so" CACHE INTERNAL "")
  list(APPEND builds COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${forwarder}" "${FERRULE_PLUGIN}")
  list(APPEND products "${FERRULE_PLUGIN}")
endif()
set(FERRULE_SPIRV "${built_${plain_major}}/ferrule-spirv" CACHE INTERNAL "")
set(FERRULE_LLVM_VERSION "${plain_major}.1" CACHE INTERNAL "")
add_custom_target(ferrule ALL ${builds}
  BYPRODUCTS ${products}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

include(cmake/FerruleEnable.cmake)
_ferrule_use_plugin("${FERRULE_PLUGIN}" ${llvm_majors})
foreach(major IN LISTS llvm_majors)
  _ferrule_add_spirv_targets(${major} "${built_${major}}/libferrule_spirv" "${PROJECT_SOURCE_DIR}/spirv/include"
                             "${llvm_${major}_libdir}")
endforeach()
_ferrule_add_plain_spirv_targets(${plain_major})

set(tools "${llvm_${plain_major}_bindir}")
find_program(FERRULE_LIT NAMES lit llvm-lit lit.py HINTS "${tools}" "${tools}/../build/utils/lit")
if(FERRULE_LIT)
  add_custom_target(check-ferrule
    COMMAND ${environment_${plain_major}} "${FERRULE_CARGO}" test --release --locked
    COMMAND ${environment_${plain_major}} "${FERRULE_LIT}" -sv "-Dplugin=${built_${plain_major}}/libferrule.so" lit_tests
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  add_dependencies(check-ferrule ferrule)
else()
  message(STATUS "No check-ferrule target, since lit is missing. Run scripts/install-deps test.")
endif()

# A project that fetches Ferrule does not ship it.
if(NOT is_fetched)
  include(cmake/FerruleInstall.cmake)
endif()
