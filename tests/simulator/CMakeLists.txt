# The simulator's parts, one at a time: its observers on lists of events, and its reader of PTX.
file(GLOB files CONFIGURE_DEPENDS *_test.cpp)
project_tests(simulator ${files})
target_link_libraries(simulator_tests PRIVATE simulator support)

# What the fuzzer starts from: real PTX, with and without optimisation.
set(sample "${PROJECT_SOURCE_DIR}/solutions/ch03/fast_dot.cu")
foreach(form lineinfo G)
  add_custom_command(OUTPUT sample-${form}.ptx DEPENDS "${sample}" VERBATIM
    COMMAND "${CMAKE_CUDA_COMPILER}" -ccbin "${CMAKE_CXX_COMPILER}" -std=c++20 -arch=sm_80 -ptx -${form}
            "-I${PROJECT_SOURCE_DIR}" "${sample}" -o sample-${form}.ptx)
  target_sources(simulator_tests PRIVATE sample-${form}.ptx)
endforeach()
target_compile_definitions(simulator_tests PRIVATE SAMPLES="${CMAKE_CURRENT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

add_test(NAME simulator.builds_alone COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/alone.sh" "${CMAKE_COMMAND}"
         "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/.."
         "-Dfmt_DIR=${fmt_DIR}" "-Dnlohmann_json_DIR=${nlohmann_json_DIR}")
set_tests_properties(simulator.builds_alone PROPERTIES LABELS long)

# Not built by default: see benchmark.sh.
add_executable(simulator_benchmark EXCLUDE_FROM_ALL benchmark.cpp)
foreach(name ch02/vector_add ch03/tree_dot ch04/tiled_gram ch04/fast_gram ch05/philox_uniform
        ch10/fast_attention ch11/int4_matvec)
  workbook_simulated_sources(simulator_benchmark "${PROJECT_SOURCE_DIR}/solutions/${name}.cu")
endforeach()
workbook_simulated_sources(simulator_benchmark benchmark.cu)
target_link_libraries(simulator_benchmark PRIVATE simulator)
