if(NOT TARGET class)
  add_test(NAME class COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: libarchive or yaml-cpp is not installed.")
  set_tests_properties(class PROPERTIES LABELS project SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
project_tests(class ${sources})
target_link_libraries(class_tests PRIVATE class)
add_dependencies(class_tests workbook-sandbox-init grader)

# These grade whole classes. .ci/slurm runs some through Slurm as well.
foreach(scenario canvas moodle by_hand resume faulty_machine untrusted false_alarms moodle_group)
  add_test(NAME class.${scenario}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/scenarios.sh" "${PROJECT_BINARY_DIR}" ${scenario})
  set_tests_properties(class.${scenario} PROPERTIES LABELS long SKIP_RETURN_CODE 77 PROCESSORS 2)
endforeach()

include(../PythonTest.cmake)
python_test(sheets project python)
python_test(term long solutions class_python)
python_test(forgeries long bubblewrap)
python_test(instructor long solutions markdown doxygen bubblewrap)

# These import the classroom's Python packages, so they run in its environment.
foreach(name course_file reports)
  add_test(NAME class.${name} COMMAND bash "${PROJECT_SOURCE_DIR}/common/course/classroom/python.sh"
           unittest discover --verbose -s "${CMAKE_CURRENT_SOURCE_DIR}" -p test_${name}.py)
  set_tests_properties(class.${name} PROPERTIES LABELS project SKIP_REGULAR_EXPRESSION "are not installed")
endforeach()
