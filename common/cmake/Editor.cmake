# Flags with which clangd can read CUDA. It cannot read nvcc's. .clangd points it here.
set(flags -xcuda -std=c++20 --cuda-host-only -nocudalib "--cuda-path=${CUDAToolkit_LIBRARY_ROOT}"
    -Wno-unknown-cuda-version "-I${PROJECT_SOURCE_DIR}" "-idirafter${WORKBOOK_CUDA_INCLUDE}"
    "-idirafter${WORKBOOK_CUDA_INCLUDE}/cccl" "-idirafter${PROJECT_SOURCE_DIR}/common/editor"
    "-include${PROJECT_SOURCE_DIR}/common/editor/nvcc_host.h")
# Older versions of clang confuse the runtime's functions with those of the same names for kernels.
list(APPEND flags -D__CUDA_DEVICE_RUNTIME_API_H__)
# The C++ library of the chosen g++, which may be the only one on the machine.
foreach(folder IN LISTS CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  if(NOT folder MATCHES "/include(-fixed)?$" OR NOT folder MATCHES "/gcc/")
    list(APPEND flags "-idirafter${folder}")
  endif()
endforeach()
list(JOIN flags "\n" flags)
file(WRITE "${PROJECT_BINARY_DIR}/editor/compile_flags.txt" "${flags}\n")
