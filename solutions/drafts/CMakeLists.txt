# Only compiles the drafts. bench.py runs them.

file(GLOB sources CONFIGURE_DEPENDS ch*/*.cu)
add_library(drafts OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(drafts PROPERTIES CUDA_ARCHITECTURES OFF COMPILE_WARNING_AS_ERROR ON)
target_compile_options(drafts PRIVATE -gencode=arch=compute_90a,code=sm_90a)
