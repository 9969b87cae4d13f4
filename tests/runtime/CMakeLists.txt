# One suite, linked with the simulator and with the real runtime, to show that they agree.
file(GLOB files CONFIGURE_DEPENDS *_test.cpp)
add_library(runtime_cases OBJECT ${files})
target_link_libraries(runtime_cases PUBLIC Catch2::Catch2 CUDA::curand)
target_compile_options(runtime_cases PRIVATE -O0)

# What is undefined on a card can only be tested on the simulator.
add_executable(runtime_on_simulator main.cpp simulated/hazards_test.cpp)
target_compile_options(runtime_on_simulator PRIVATE -O0)
workbook_simulated_sources(runtime_on_simulator kernels.cu)
target_link_libraries(runtime_on_simulator PRIVATE runtime_cases simulated_curand)

add_executable(runtime_on_gpu main.cpp kernels.cu)
target_link_libraries(runtime_on_gpu PRIVATE runtime_cases)

foreach(backend simulator gpu)
  add_test(NAME runtime.${backend} COMMAND runtime_on_${backend} --order decl)
  set_tests_properties(runtime.${backend} PROPERTIES LABELS project SKIP_RETURN_CODE 77 TIMEOUT 120)
endforeach()

add_subdirectory(questions)
