# The simulator's counts of sectors and bank conflicts, and Nsight Compute's for the same kernels.
project_tests(traffic traffic_test.cpp)
workbook_simulated_sources(traffic_tests patterns.cu)

add_executable(patterns_on_gpu main.cpp patterns.cu)

target_link_libraries(traffic_tests PRIVATE simulator judge)
target_compile_definitions(traffic_tests PRIVATE PATTERNS_ON_GPU="$<TARGET_FILE:patterns_on_gpu>")
add_dependencies(traffic_tests patterns_on_gpu grader)
