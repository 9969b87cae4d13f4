# Questions about the runtime, whose answers on the simulator are compared with a card's recorded ones.
# They are written for CUDA 13, which changed the parameters of many functions.
if(CUDAToolkit_VERSION VERSION_LESS 13 OR NOT TARGET simulated_cublas)
  return()
endif()

# The functions of cuBLAS that the questions call and the simulator may not have. These weak ones
# are linked last, so they give way to the simulator's.
set(source "#include \"common/simulator/include/simulation.hpp\"\n")
foreach(function cublasGetPointerMode_v2 cublasGetStatusName cublasLtCreate cublasLtDestroy cublasLtMatmul
        cublasLtMatmulAlgoGetHeuristic cublasLtMatmulDescCreate cublasLtMatmulDescDestroy
        cublasLtMatmulDescSetAttribute cublasLtMatmulPreferenceCreate cublasLtMatrixLayoutCreate
        cublasLtMatrixLayoutDestroy cublasLtMatrixLayoutSetAttribute)
  string(APPEND source "extern \"C\" [[gnu::weak]] void ${function}() { sim::exit_unsupported(__func__); }\n")
endforeach()
file(CONFIGURE OUTPUT stand_ins.cpp CONTENT "${source}")
add_library(runtime_stand_ins STATIC "${CMAKE_CURRENT_BINARY_DIR}/stand_ins.cpp")
target_link_libraries(runtime_stand_ins PRIVATE simulator)

file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_questions ${files})
set_target_properties(runtime_questions PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(runtime_questions PRIVATE -O0)
workbook_simulated_sources(runtime_questions kernels.cu)
target_link_libraries(runtime_questions PRIVATE simulated_curand simulated_cublas runtime_stand_ins)

add_test(NAME runtime.questions
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" $<TARGET_FILE:runtime_questions>)
set_tests_properties(runtime.questions PROPERTIES LABELS project TIMEOUT 120)
