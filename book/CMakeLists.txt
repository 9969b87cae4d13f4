# build.sh looks for Doxygen when it runs, so configuring needs nothing.
set(build_book "${CMAKE_COMMAND}" -E env "WORKBOOK_BUILD=${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/build.sh")
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND build_book --strict)
endif()
add_custom_target(book COMMAND ${build_book} VERBATIM)
add_custom_target(book_instructor COMMAND ${build_book} --instructor VERBATIM)

# Each worked example is built twice, as build/examples/NAME for the simulator and NAME_gpu.
add_custom_target(examples)
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/*/examples/*.cu")
foreach(source IN LISTS examples)
  get_filename_component(name "${source}" NAME_WE)
  set(simulated example_${name})
  set(real example_${name}_gpu)

  add_executable(${simulated})
  workbook_simulated_sources(${simulated} "${source}")
  target_link_libraries(${simulated} PRIVATE simulated_curand)
  set_target_properties(${simulated} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE CXX)
  add_executable(${real} "${source}")
  target_link_libraries(${real} PRIVATE CUDA::curand)
  set_target_properties(${real} PROPERTIES OUTPUT_NAME ${name}_gpu)
  set_target_properties(${simulated} ${real} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
  add_dependencies(examples ${simulated} ${real})

  string(REGEX REPLACE ".*/([^/]+)/examples/[^/]+$" "\\1" chapter "${source}")
  workbook_use_architectures_of(${chapter} ${real})
endforeach()
