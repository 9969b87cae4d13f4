# Chooses the compilers, before project() fixes them. What ./workbook installed from conda-forge is
# found here too, so that plain CMake works after it.

if(DEFINED ENV{WORKBOOK_PREFIX})
  set(workbook_prefix "$ENV{WORKBOOK_PREFIX}")
elseif(DEFINED ENV{XDG_DATA_HOME})
  set(workbook_prefix "$ENV{XDG_DATA_HOME}/cuda-workbook")
else()
  set(workbook_prefix "$ENV{HOME}/.local/share/cuda-workbook")
endif()
list(APPEND CMAKE_PREFIX_PATH "${workbook_prefix}/libraries")

# pip is building the workbook. It installs nothing but Python's packages, so the rest is asked for.
if(SKBUILD)
  execute_process(COMMAND bash "${CMAKE_CURRENT_LIST_DIR}/../setup/check.sh"
                  RESULT_VARIABLE status OUTPUT_VARIABLE compilers ERROR_VARIABLE missing)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${missing}")
  endif()
  list(POP_FRONT compilers CMAKE_CUDA_COMPILER CMAKE_CXX_COMPILER)
elseif(NOT DEFINED ENV{CUDACXX})
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS "${workbook_prefix}/cuda/bin" PATHS /usr/local/cuda/bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(FATAL_ERROR "There is no nvcc. Run ./workbook, which installs the CUDA compiler.")
  endif()
endif()

# A toolkit from conda-forge brings a g++ that suits it.
if(NOT DEFINED ENV{CXX} AND NOT CMAKE_CXX_COMPILER)
  get_filename_component(nvcc_folder "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  file(GLOB matching_compiler "${nvcc_folder}/*-conda-linux-gnu-g++")
  if(matching_compiler)
    set(CMAKE_CXX_COMPILER "${matching_compiler}")
  endif()
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
