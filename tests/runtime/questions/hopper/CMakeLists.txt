# Questions about Hopper's instructions. They are a program of their own, since it is built for sm_90a.
set(WORKBOOK_SIMULATED_ARCHITECTURE 90a)

file(GLOB files CONFIGURE_DEPENDS *.cpp)
add_executable(hopper_questions ${files} ../main.cpp)
set_target_properties(hopper_questions PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(hopper_questions PRIVATE -O0)
workbook_simulated_sources(hopper_questions cluster_kernels.cu copy_kernels.cu product_kernels.cu)
target_link_libraries(hopper_questions PRIVATE simulated_cublas)

add_test(NAME runtime.hopper_questions
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/../compare.sh" $<TARGET_FILE:hopper_questions>
                 "${CMAKE_CURRENT_SOURCE_DIR}/answers.txt")
set_tests_properties(runtime.hopper_questions PROPERTIES
                     LABELS project TIMEOUT 120 ENVIRONMENT WORKBOOK_SIMULATOR=architecture=90)
