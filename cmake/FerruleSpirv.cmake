# The SPIR-V reader's C library, as the targets Ferrule::spirv and Ferrule::spirv_static, also with -MAJOR appended.

# `library` is its path without the extension.
function(_ferrule_add_spirv_targets major library include_folder llvm_folder)
  # A script can have no targets, and a target without shared libraries no LLVM.
  get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
  if(TARGET Ferrule::spirv-${major} OR NOT has_shared_libraries)
    return()
  endif()
  add_library(Ferrule::spirv-${major} SHARED IMPORTED GLOBAL)
  set_target_properties(Ferrule::spirv-${major} PROPERTIES
    IMPORTED_LOCATION "${library}.so"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_LINK_OPTIONS "LINKER:-rpath-link,${llvm_folder}"
    INTERFACE_INCLUDE_DIRECTORIES "${include_folder}")
  add_library(Ferrule::spirv_static-${major} STATIC IMPORTED GLOBAL)
  set_target_properties(Ferrule::spirv_static-${major} PROPERTIES
    IMPORTED_LOCATION "${library}.a"
    INTERFACE_INCLUDE_DIRECTORIES "${include_folder}"
    INTERFACE_LINK_LIBRARIES "${llvm_folder}/libLLVM-${major}.so;stdc++;m;dl;pthread")
  if(TARGET ferrule)
    add_dependencies(Ferrule::spirv-${major} ferrule)
    add_dependencies(Ferrule::spirv_static-${major} ferrule)
  endif()
endfunction()

function(_ferrule_add_plain_spirv_targets major)
  if(TARGET Ferrule::spirv-${major} AND NOT TARGET Ferrule::spirv)
    add_library(Ferrule::spirv ALIAS Ferrule::spirv-${major})
    add_library(Ferrule::spirv_static ALIAS Ferrule::spirv_static-${major})
  endif()
endfunction()
