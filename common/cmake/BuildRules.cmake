# How the workbook's own code is compiled. Students' answers are compiled by the `workbook` program.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CUDA_STANDARD 20)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's does not know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The simulator's reports hold offsets into the program, which must therefore be relocatable.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_link_options("$<$<AND:$<LINK_LANGUAGE:CXX>,$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:-pie>")

list(GET CUDAToolkit_INCLUDE_DIRS 0 WORKBOOK_CUDA_INCLUDE)
include_directories("${PROJECT_SOURCE_DIR}")
include_directories(SYSTEM "${WORKBOOK_CUDA_INCLUDE}" "${BOOST_INCLUDE_DIR}" "${CLI11_INCLUDE_DIR}")
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra;-lineinfo;-Wno-deprecated-gpu-targets>")
# A student waits for the first build. g++ is a tenth quicker if it seldom collects its garbage.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_COMPILE_WARNING_AS_ERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=786432>")
endif()

# What nvcc needs to make an object for the simulator: PTX as plain text, with its lines, and host code
# that calls the simulator's hooks. With DWARF 5, addr2line 2.40 names the wrong file for some lines.
set(WORKBOOK_SIMULATED_ARCHITECTURE 80)
set(WORKBOOK_SIMULATOR_FLAGS --no-compress -lineinfo
    -Xcompiler=-gdwarf-4,-g1,-fsanitize=thread,-fsanitize=bounds,--param=tsan-instrument-func-entry-exit=0
    -Xcompiler=--param=tsan-distinguish-volatile=1
    -Xcompiler=-U__SANITIZE_THREAD__,-Wno-tsan,-fno-builtin-memcpy,-fno-builtin-memset,-ftrivial-auto-var-init=pattern)

# workbook_simulated_sources(TARGET FILE.cu...) compiles the files for the simulator, into TARGET.
# If `chapter` is set, they are built as that chapter's answers are.
function(workbook_simulated_sources target)
  get_property(architecture GLOBAL PROPERTY workbook_${chapter}_only_architecture)
  if(NOT architecture)
    set(architecture ${WORKBOOK_SIMULATED_ARCHITECTURE})
  endif()
  foreach(file IN LISTS ARGN)
    get_filename_component(source "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME_WE)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${target}.${name}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${CMAKE_CUDA_COMPILER}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 ${WORKBOOK_SIMULATOR_FLAGS}
              -arch=compute_${architecture} -code=sm_${architecture},compute_${architecture}
              --extended-lambda -Xcompiler=-fPIC "-I${PROJECT_SOURCE_DIR}" -MD -MF "${object}.d" -c "${source}" -o "${object}"
      DEPENDS "${source}"
      DEPFILE "${object}.d"
      COMMENT "Compiling ${file} for the simulator"
      VERBATIM)
    target_sources(${target} PRIVATE "${object}")
  endforeach()
endfunction()

# A test that builds TARGET, so that plain `ctest` never runs stale code. Tests ask for it with
# FIXTURES_REQUIRED TARGET.
function(workbook_build_fixture target)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  add_test(NAME build.${target}
           COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${target} --parallel ${cores})
  set_tests_properties(build.${target} PROPERTIES FIXTURES_SETUP ${target} RUN_SERIAL TRUE)
endfunction()
