# Builds for the cards in this machine. CMake's own `native` stops with an error when there is none,
# so the fallback is the oldest architecture that every supported toolkit has, with PTX for the rest.

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "The workbook needs g++ 12 or newer, and the compiler is ${CMAKE_CXX_COMPILER_ID} "
                      "${CMAKE_CXX_COMPILER_VERSION}. Run ./workbook setup, which finds or installs one.")
endif()
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")

set(nvcc "${CMAKE_CUDA_COMPILER}")
if(NOT nvcc)
  set(nvcc "$ENV{CUDACXX}")
endif()
execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "[0-9]+" WORKBOOK_KNOWN_ARCHITECTURES "${listing}")
set(WORKBOOK_FALLBACK_ARCHITECTURE 75)

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE listing ERROR_QUIET)
  string(REPLACE "." "" listing "${listing}")
  string(REGEX MATCHALL "[0-9]+" cards "${listing}")
  foreach(card IN LISTS cards)
    if(card IN_LIST WORKBOOK_KNOWN_ARCHITECTURES)
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${card})
    endif()
  endforeach()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${WORKBOOK_FALLBACK_ARCHITECTURE})
  endif()
  list(REMOVE_DUPLICATES CMAKE_CUDA_ARCHITECTURES)
endif()
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

# For the CMakeLists.txt of a chapter whose code does not compile for older cards. Its kernels are
# then built only for the cards that can run them, or else for the fallback.
function(workbook_needs_architecture least)
  set(suitable "")
  foreach(architecture IN LISTS CMAKE_CUDA_ARCHITECTURES)
    string(REGEX MATCH "^[0-9]+" number "${architecture}")
    if(NOT number OR number GREATER_EQUAL least)
      list(APPEND suitable ${architecture})
    endif()
  endforeach()
  if(NOT suitable)
    set(suitable ${WORKBOOK_FALLBACK_ARCHITECTURE})
    set_property(GLOBAL PROPERTY workbook_${chapter}_lacks_card TRUE)
  endif()
  set_property(GLOBAL PROPERTY workbook_${chapter}_architectures ${suitable})
  workbook_use_architectures_of(${chapter} ${chapter}_sources)
endfunction()

function(workbook_use_architectures_of chapter target)
  get_property(architectures GLOBAL PROPERTY workbook_${chapter}_architectures)
  if(architectures)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
  endif()
endfunction()
