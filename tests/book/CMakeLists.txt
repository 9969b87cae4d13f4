# Each worked example is built twice, as build/examples/NAME for the simulator and NAME_gpu.
add_custom_target(examples)
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/*/examples/*.cu")
foreach(source IN LISTS examples)
  get_filename_component(name "${source}" NAME_WE)
  set(simulated example_${name})
  set(real example_${name}_gpu)

  add_executable(${simulated})
  workbook_simulated_sources(${simulated} "${source}")
  target_link_libraries(${simulated} PRIVATE simulator)
  set_target_properties(${simulated} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CXX)
  add_executable(${real} "${source}")
  target_link_libraries(${real} PRIVATE CUDA::curand)
  set_target_properties(${real} PROPERTIES OUTPUT_NAME ${name}_gpu)
  set_target_properties(${simulated} ${real} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  add_dependencies(examples ${simulated} ${real})

  add_test(NAME example.${name} COMMAND ${simulated})
  set_tests_properties(example.${name} PROPERTIES LABELS project FAIL_REGULAR_EXPRESSION "simulator: ")
  add_test(NAME example.${name}.gpu
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/on_gpu.sh" $<TARGET_FILE:gpu_probe> $<TARGET_FILE:${real}>)
  set_tests_properties(example.${name}.gpu PROPERTIES LABELS project SKIP_RETURN_CODE 77)
endforeach()

include(../PythonTest.cmake)
python_test(lessons project python)
python_test(editions long markdown doxygen)
python_test(pdf long markdown doxygen typst poppler)
