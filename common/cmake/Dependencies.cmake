# The libraries. ./workbook installs them all; Catch2 is also fetched if it is missing.

# conda-forge keeps the headers and the libraries under targets/, where an older CMake does not look.
if(CMAKE_VERSION VERSION_LESS 3.29 AND NOT EXISTS "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/include/cuda_runtime.h"
   AND CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES MATCHES "^([^;]*/targets/[^/;]*)/include")
  set(CUDAToolkit_TARGET_DIR "${CMAKE_MATCH_1}")
  list(APPEND CMAKE_PREFIX_PATH "${CMAKE_MATCH_1}")
endif()
if(CMAKE_VERSION VERSION_LESS 3.26)  # Debian 12's fails unless it finds this library, which CUDA has dropped
  add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
endif()
find_package(CUDAToolkit 12.4 REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_path(CLI11_INCLUDE_DIR CLI/CLI.hpp REQUIRED)
find_path(BOOST_INCLUDE_DIR boost/crc.hpp REQUIRED)

include(FetchContent)
FetchContent_Declare(Catch2
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git
  GIT_TAG v3.6.0
  GIT_SHALLOW TRUE
  FIND_PACKAGE_ARGS 3.4)
FetchContent_MakeAvailable(Catch2)
