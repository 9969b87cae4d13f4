# The simulator. It also builds alone, with only common/support beside it: cmake -S common/simulator
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(CudaSimulator LANGUAGES CXX)
  if(CMAKE_VERSION VERSION_LESS 3.26)  # Debian 12's fails unless it finds this library, which CUDA has dropped
    add_library(CUDA::nvToolsExt INTERFACE IMPORTED)
  endif()
  find_package(CUDAToolkit 12.4 REQUIRED)
  find_package(Threads REQUIRED)
  find_package(fmt 9 REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  include_directories(../..)
  include_directories(SYSTEM ${CUDAToolkit_INCLUDE_DIRS})
  add_subdirectory(../support support)
endif()

# Programs that do not link the simulator need these two as well, to read PTX and what a run leaves.
add_folders(ptx ptx OPTIONS ${QUICK_O1})
target_link_libraries(ptx PUBLIC fmt::fmt)
add_folders(formats formats OPTIONS -Og)
target_link_libraries(formats PUBLIC support PRIVATE nlohmann_json::nlohmann_json)

# A register's bits are read as many types, and only the PTX may fuse a multiplication and an addition.
# The last two make calls and thread-local variables as quick as they are in a program.
set(exact -fno-strict-aliasing -ffp-contract=off -fno-math-errno -fno-semantic-interposition -ftls-model=initial-exec)
set(lanes -O2 -ftree-vectorize -fvect-cost-model=dynamic)
# These passes take a quarter of the instructions' build, and do not make them faster. The engine needs them.
set(fewer_passes -fno-code-hoisting -fno-gcse -fno-ipa-cp -fno-ipa-icf -fno-ipa-sra -fno-partial-inlining
    -fno-rerun-cse-after-loop -fno-schedule-insns2 -fno-thread-jumps -fno-tree-pre -fno-tree-vrp -fstack-reuse=none
    -Wno-maybe-uninitialized)
add_library(simulator SHARED)
# As libraries of their own, these start compiling early and in this order, which is the longest first.
foreach(target driver instructions engine)
  add_library(${target} OBJECT)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_sources(simulator PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()
add_folders(driver isa/decoder driver plugins plugins/debugger plugins/garbage plugins/probe simulation api AS_ONE
            OPTIONS ${exact} ${QUICK_O1})
add_folders(instructions isa/instructions OPTIONS ${exact} ${lanes} ${fewer_passes})
add_folders(engine engine engine/memory checks checks/races AS_ONE OPTIONS ${exact} ${lanes})
target_link_libraries(simulator PUBLIC ptx formats Threads::Threads)
# A program's own copies of inline functions have the host's hooks in them, so must not replace ours.
target_link_options(simulator PRIVATE -Wl,-Bsymbolic-functions,--exclude-libs=ALL,--no-undefined,-z,nodelete)

# Every function of the toolkit's runtime exists. These weak ones give way to those that api/ defines.
get_target_property(runtime CUDA::cudart_static IMPORTED_LOCATION)
execute_process(COMMAND "${CMAKE_NM}" --extern-only --defined-only "${runtime}" OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " T (__)?cuda[A-Z][A-Za-z0-9_]*" functions "${symbols}")
set(source "namespace sim {\n[[noreturn]] void exit_unsupported(const char* function);\n}\n")
set(per_thread "#include \"common/simulator/interface/per_thread.hpp\"\n")
foreach(function IN LISTS functions)
  string(SUBSTRING "${function}" 3 -1 symbol)
  string(REGEX REPLACE "_pt(sz|ds)$" "" plain ${symbol})
  if(NOT plain STREQUAL symbol AND " T ${plain}" IN_LIST functions)
    string(APPEND per_thread "SIM_PER_THREAD(${plain}, ${symbol})\n")
  endif()
  string(REGEX REPLACE "_v[0-9]$" "" name ${symbol})
  string(APPEND source "extern \"C\" [[gnu::weak]] void ${symbol}() { sim::exit_unsupported(\"${name}\"); }\n")
endforeach()
file(CONFIGURE OUTPUT unsupported.cpp CONTENT "${source}")
add_library(unsupported OBJECT "${CMAKE_CURRENT_BINARY_DIR}/unsupported.cpp")
target_compile_options(unsupported PRIVATE -O0)
target_link_libraries(simulator PRIVATE unsupported)
file(CONFIGURE OUTPUT per_thread.cpp CONTENT "${per_thread}")
target_sources(simulator PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/per_thread.cpp")

# The errors have the names and descriptions that the toolkit's runtime gives them.
add_executable(error_texts api/generators/error_texts.cpp)
target_link_libraries(error_texts PRIVATE CUDA::cudart_static)
add_custom_command(OUTPUT error_texts.cpp COMMAND error_texts error_texts.cpp DEPENDS error_texts)
add_library(errors OBJECT "${CMAKE_CURRENT_BINARY_DIR}/error_texts.cpp")
find_file(header cuda.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS "${header}" cases REGEX "^ +CUDA_(SUCCESS|ERROR_[A-Z0-9_]+) += [0-9]+")
list(TRANSFORM cases REPLACE "^ +([A-Z0-9_]+) += ([0-9]+).*" "    {\\2, \"\\1\"},")
list(JOIN cases "\n" cases)
configure_file(api/generators/driver_errors.cpp.in driver_errors.cpp @ONLY)
add_library(driver_errors OBJECT "${CMAKE_CURRENT_BINARY_DIR}/driver_errors.cpp")
target_link_libraries(simulator PRIVATE errors driver_errors)

# The linker sends a program's calls of these to the simulator.
set(wrapped memcpy memmove memset free _ZdlPv _ZdlPvm _ZdaPv)
set_property(GLOBAL PROPERTY simulator_watched_functions ${wrapped})
list(TRANSFORM wrapped PREPEND "-Wl,--wrap=")
set_property(GLOBAL PROPERTY simulator_host_wrappers ${wrapped})
target_link_options(simulator INTERFACE ${wrapped})

# These two are apart, so that only a program that calls them loads the large libraries behind them.
add_library(simulated_curand STATIC api/libraries/curand.cpp)
target_link_libraries(simulated_curand PUBLIC simulator CUDA::curand ${CMAKE_DL_LIBS})
target_compile_options(simulated_curand PRIVATE -O1)
find_library(OPENBLAS_LIBRARY openblas)
find_path(OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas-pthread openblas)
if(OPENBLAS_LIBRARY AND OPENBLAS_INCLUDE_DIR)
  add_folders(simulated_cublas api/libraries EXCEPT curand OPTIONS -O1)
  target_include_directories(simulated_cublas SYSTEM PRIVATE "${OPENBLAS_INCLUDE_DIR}")
  target_link_libraries(simulated_cublas PUBLIC simulator "${OPENBLAS_LIBRARY}")
endif()

# For a link that CMake does not make: all of the above but cuBLAS, in order.
set(libraries $<TARGET_FILE:simulated_curand> ${wrapped})
foreach(target simulator CUDA::curand)
  list(APPEND libraries "$<TARGET_LINKER_FILE:${target}>" "-Wl,-rpath,$<TARGET_FILE_DIR:${target}>")
endforeach()
set_property(GLOBAL PROPERTY simulator_link_line ${libraries})
