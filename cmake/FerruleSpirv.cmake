# The SPIR-V reader's C library, as the targets Ferrule::spirv and Ferrule::spirv_static.

function(_ferrule_add_spirv_targets library_folder include_folder llvm_folder)
  if(TARGET Ferrule::spirv)
    return()
  endif()
  string(REGEX MATCH "^[0-9]+" major "${FERRULE_LLVM_VERSION}")
  add_library(Ferrule::spirv SHARED IMPORTED GLOBAL)
  set_target_properties(Ferrule::spirv PROPERTIES
    IMPORTED_LOCATION "${library_folder}/libferrule_spirv.so"
    IMPORTED_SONAME libferrule_spirv.so
    INTERFACE_LINK_OPTIONS "LINKER:-rpath-link,${llvm_folder}"
    INTERFACE_INCLUDE_DIRECTORIES "${include_folder}")
  add_library(Ferrule::spirv_static STATIC IMPORTED GLOBAL)
  set_target_properties(Ferrule::spirv_static PROPERTIES
    IMPORTED_LOCATION "${library_folder}/libferrule_spirv.a"
    INTERFACE_INCLUDE_DIRECTORIES "${include_folder}"
    INTERFACE_LINK_LIBRARIES "${llvm_folder}/libLLVM-${major}.so;stdc++;m;dl;pthread")
endfunction()
