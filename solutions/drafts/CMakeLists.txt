# Only compiles the drafts, each for the oldest card that it allows. bench.py runs them.

file(GLOB sources CONFIGURE_DEPENDS ch*/*.cu)
add_library(drafts OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(drafts PROPERTIES CUDA_ARCHITECTURES OFF COMPILE_WARNING_AS_ERROR ON)

foreach(source IN LISTS sources)
  set(architecture 80)
  if(source MATCHES "/ch13/[^/]+$")
    set(architecture 90a)
  endif()
  set_source_files_properties("${source}" PROPERTIES
    COMPILE_OPTIONS "-gencode=arch=compute_${architecture},code=sm_${architecture}")
endforeach()
