# A project that knows nothing of the workbook. exec_test.cpp builds copies of it.
cmake_minimum_required(VERSION 3.25)
project(Counter LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)
enable_testing()

add_library(counter SHARED counter.cu step.cu)
set_target_properties(counter PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)
add_executable(count count.cpp)
target_link_libraries(count PRIVATE counter CUDA::cudart)
add_test(NAME fits COMMAND count 8)
add_test(NAME overruns COMMAND count 9)
