# python_test(NAME LABEL NEED...) runs the present folder's test_NAME.py, as the test FOLDER.NAME.
function(python_test name label)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  add_test(NAME ${folder}.${name} COMMAND "${PROJECT_SOURCE_DIR}/tests/python_test.sh" test_${name} ${ARGN}
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${folder}.${name} PROPERTIES
    LABELS ${label} SKIP_RETURN_CODE 77 ENVIRONMENT "WORKBOOK_BUILD=${PROJECT_BINARY_DIR}")
endfunction()
