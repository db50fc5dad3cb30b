cmake_minimum_required(VERSION 3.20)
project(Ferrule VERSION 0.1.0 DESCRIPTION "An LLVM pass plugin and SPIR-V reader for GPU and DSP code" LANGUAGES C CXX)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The same LLVM that the build scripts would choose, unless LLVM_DIR names one.
execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/llvm-bindir" OUTPUT_VARIABLE default_tools
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_program(FERRULE_LLVM_CONFIG llvm-config PATHS "${default_tools}" NO_DEFAULT_PATH)
mark_as_advanced(FERRULE_LLVM_CONFIG)
if(FERRULE_LLVM_CONFIG)
  execute_process(COMMAND "${FERRULE_LLVM_CONFIG}" --cmakedir OUTPUT_VARIABLE llvm_hint OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(LLVM CONFIG QUIET PATHS "${llvm_hint}" NO_DEFAULT_PATH)
else()
  find_package(LLVM CONFIG QUIET)
endif()
set(FERRULE_LLVM_VERSION "${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}" CACHE INTERNAL "")
if(NOT LLVM_FOUND OR NOT FERRULE_LLVM_VERSION MATCHES "^(19|20|21|22|23)\\.1$")
  message(FATAL_ERROR "Ferrule needs one of LLVM 19.1, 20.1, 21.1, 22.1, 23.1. On Debian or Ubuntu, run "
                      "scripts/install-deps test. For an LLVM elsewhere, set LLVM_DIR to its lib/cmake/llvm folder.")
endif()

find_program(FERRULE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
if(NOT FERRULE_CARGO)
  message(FATAL_ERROR "Ferrule needs Rust 1.88 or later; see https://rustup.rs")
endif()

set(FERRULE_CARGO_TARGET_DIR "${PROJECT_BINARY_DIR}/cargo" CACHE PATH "Where cargo builds; projects may share one")
set(FERRULE_PLUGIN "${FERRULE_CARGO_TARGET_DIR}/release/libferrule.so" CACHE INTERNAL "")
set(FERRULE_SPIRV "${FERRULE_CARGO_TARGET_DIR}/release/ferrule-spirv" CACHE INTERNAL "")
set(spirv_libraries "${FERRULE_CARGO_TARGET_DIR}/release/libferrule_spirv.so"
                    "${FERRULE_CARGO_TARGET_DIR}/release/libferrule_spirv.a")

# A changed variable makes cargo build again, so it is set only where the build scripts would find another LLVM.
set(environment "${CMAKE_COMMAND}" -E env "CARGO_TARGET_DIR=${FERRULE_CARGO_TARGET_DIR}")
file(REAL_PATH "${LLVM_TOOLS_BINARY_DIR}/llvm-config" found_config)
file(REAL_PATH "${default_tools}/llvm-config" default_config)
if(NOT found_config STREQUAL default_config)
  list(APPEND environment "LLVM_CONFIG=${found_config}")
endif()

add_custom_target(ferrule ALL
  COMMAND ${environment} "${FERRULE_CARGO}" build --release --locked
  BYPRODUCTS "${FERRULE_PLUGIN}" "${FERRULE_SPIRV}" ${spirv_libraries}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)
include(cmake/FerruleEnable.cmake)
include(cmake/FerruleSpirv.cmake)
_ferrule_add_spirv_targets("${FERRULE_CARGO_TARGET_DIR}/release" "${PROJECT_SOURCE_DIR}/spirv/include" "${LLVM_LIBRARY_DIR}")
add_dependencies(Ferrule::spirv ferrule)
add_dependencies(Ferrule::spirv_static ferrule)

find_program(FERRULE_LIT NAMES lit llvm-lit lit.py HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit")
if(FERRULE_LIT)
  add_custom_target(check-ferrule
    COMMAND ${environment} "${FERRULE_CARGO}" test --release --locked
    COMMAND ${environment} "${FERRULE_LIT}" -sv "-Dplugin=${FERRULE_PLUGIN}" lit_tests
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)
  add_dependencies(check-ferrule ferrule)
else()
  message(STATUS "No check-ferrule target, since lit is missing. Run scripts/install-deps test.")
endif()

# A project that fetches Ferrule does not ship it.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  return()
endif()

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Ferrule")
configure_package_config_file(cmake/FerruleConfig.cmake.in FerruleConfig.cmake INSTALL_DESTINATION "${package_folder}"
                              PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(FerruleConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
file(RELATIVE_PATH lib_to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/ferrule-spirv.pc.in ferrule-spirv.pc @ONLY)
install(FILES "${FERRULE_PLUGIN}" ${spirv_libraries} TYPE LIB)
install(FILES spirv/include/ferrule_spirv.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/ferrule-spirv.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(PROGRAMS "${FERRULE_SPIRV}" TYPE BIN)
install(FILES cmake/FerruleEnable.cmake cmake/FerruleSpirv.cmake "${PROJECT_BINARY_DIR}/FerruleConfig.cmake"
              "${PROJECT_BINARY_DIR}/FerruleConfigVersion.cmake" DESTINATION "${package_folder}")
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
find_program(FERRULE_DPKG dpkg)
if(FERRULE_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME ferrule)
set(CPACK_PACKAGE_CONTACT "The Ferrule project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libgcc-s1, libstdc++6, libllvm${LLVM_VERSION_MAJOR} (>= 1:${FERRULE_LLVM_VERSION})")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${LLVM_VERSION_MAJOR}, lld-${LLVM_VERSION_MAJOR}")
include(CPack)
