foreach(name TinyModel Published)
  add_test(NAME generate.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/with_libraries.sh" "${PROJECT_BINARY_DIR}"
           -m unittest --verbose test_generate.${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(generate.${name} PROPERTIES LABELS long RESOURCE_LOCK generate)
endforeach()
