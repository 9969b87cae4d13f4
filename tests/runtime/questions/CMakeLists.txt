# Questions about the runtime, whose answers on the simulator are compared with a card's recorded ones.
# They are written for CUDA 13, which changed the parameters of many functions.
if(CUDAToolkit_VERSION VERSION_LESS 13 OR NOT TARGET simulated_cublas)
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(runtime_questions ${files})
set_target_properties(runtime_questions PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(runtime_questions PRIVATE -O0)
workbook_simulated_sources(runtime_questions kernels.cu)
target_link_libraries(runtime_questions PRIVATE simulated_curand simulated_cublas)

add_test(NAME runtime.questions
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" $<TARGET_FILE:runtime_questions>)
set_tests_properties(runtime.questions PROPERTIES LABELS project TIMEOUT 120)

add_subdirectory(hopper)
