# What a chapter's CMakeLists.txt calls, and what follows from it: targets, tests, labels, and the
# catalog that the `workbook` program reads.

# workbook_exercise(NAME TITLE "..." POINTS N [WHOLE_GPU] [SHARED_KB N] [CHECKS hazards technique speed])
#
# Expects skeleton/NAME.cu in the chapter, and NAME_test.cpp in its folder of tests. WHOLE_GPU
# keeps other graders off the card during its answer tests, which time it or fill its memory.
# With SHARED_KB, an answer must work on a card that gives a block only so much shared memory.
function(workbook_exercise name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WHOLE_GPU" "TITLE;POINTS;SHARED_KB" "CHECKS")
  workbook_check_exercise(${chapter} ${name} "${arg_CHECKS}")

  target_sources(${chapter}_tests PRIVATE "${PROJECT_SOURCE_DIR}/tests/${chapter}/${name}_test.cpp")
  workbook_hidden_tests(${chapter} ${name})
  # Compiled as part of the project to keep them free of warnings; never linked.
  foreach(file "${CMAKE_CURRENT_SOURCE_DIR}/skeleton/${name}.cu" "${PROJECT_SOURCE_DIR}/solutions/${chapter}/${name}.cu"
               "${PROJECT_SOURCE_DIR}/solutions/plain/${chapter}/${name}.cu")
    if(EXISTS "${file}")
      target_sources(${chapter}_sources PRIVATE "${file}")
    endif()
  endforeach()

  # One test gives the verdict. One more for each check shows which were skipped.
  set(verdict ${chapter}.${name})
  add_test(NAME ${verdict} COMMAND workbook ctest ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${verdict} PROPERTIES LABELS ${chapter} FIXTURES_REQUIRED ${chapter})
  foreach(check IN LISTS arg_CHECKS)
    add_test(NAME ${verdict}.${check} COMMAND workbook ctest ${name} ${check}
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${verdict}.${check} PROPERTIES
      LABELS ${chapter} FIXTURES_REQUIRED ${chapter} DEPENDS ${verdict} SKIP_RETURN_CODE 77)
  endforeach()

  workbook_judges_as_json(judges ${chapter} ${name} ${has_hidden})
  get_property(architecture GLOBAL PROPERTY workbook_${chapter}_only_architecture)
  string(REPLACE "\"" "\\\"" title "${arg_TITLE}")
  set(entry "{\"name\": \"${name}\", \"chapter\": \"${chapter}\", \"title\": \"${title}\",
     \"points\": ${arg_POINTS}, \"checks\": \"${arg_CHECKS}\",
     \"whole_gpu\": $<IF:$<BOOL:${arg_WHOLE_GPU}>,true,false>,
     \"shared_kb\": $<IF:$<BOOL:${arg_SHARED_KB}>,${arg_SHARED_KB},0>,
     \"architecture\": \"${architecture}\", \"judges\": ${judges}}")
  get_property(entries GLOBAL PROPERTY workbook_exercises)
  if(entries)
    set(entry "${entries},\n    ${entry}")
  endif()
  set_property(GLOBAL PROPERTY workbook_exercises "${entry}")
endfunction()

# workbook_shared_problems(NAME...) gives the chapter's tests those descriptions in
# common/grading/problems.
function(workbook_shared_problems)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/common/grading/problems/\\0*.cpp")
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  target_sources(${chapter}_tests PRIVATE ${files})
endfunction()

# Makes the targets that the chapter's exercises add to. In tests/CHAPTER, any .cpp file that is not
# an exercise's test is shared by them all, and rivals.cu calls the vendor libraries for speed tests.
function(_workbook_add_chapter chapter)
  set(tests "${PROJECT_SOURCE_DIR}/tests/${chapter}")
  file(GLOB shared CONFIGURE_DEPENDS "${tests}/*.cpp")
  list(FILTER shared EXCLUDE REGEX "_test\\.cpp$")
  add_library(${chapter}_tests OBJECT ${shared})
  target_link_libraries(${chapter}_tests PRIVATE grading)
  target_compile_options(${chapter}_tests PRIVATE -fopenmp-simd)
  target_precompile_headers(${chapter}_tests REUSE_FROM test_header)
  add_library(${chapter}_sources OBJECT)
  target_compile_options(${chapter}_sources PRIVATE -Xcompiler=-Wno-unused-parameter)  # in skeletons

  if(EXISTS "${tests}/rivals.cu" AND TARGET CUDA::cublas)
    add_library(${chapter}_rivals OBJECT "${tests}/rivals.cu")
  endif()
  add_subdirectory("chapters/${chapter}")
  workbook_check_chapter(${chapter})
  workbook_add_judges(${chapter} chapters/${chapter}/contract.hpp)
  add_dependencies(ready ${chapter})
  workbook_build_fixture(${chapter})
endfunction()

# Plain `ctest` hides what tests print, so the explanations are collected and printed at its end.
function(_workbook_set_up_ctest)
  set(report "\\\"${CMAKE_COMMAND}\\\" \\\"-DFOLDER=${PROJECT_BINARY_DIR}/ctest-report\\\"")
  set(script "-P \\\"${PROJECT_SOURCE_DIR}/common/cmake/PrintReport.cmake\\\"")
  set(custom "set(CTEST_CUSTOM_PRE_TEST \"${report} -DQUIET=ON ${script}\")\n"
             "set(CTEST_CUSTOM_POST_TEST \"${report} ${script}\")\n")
  file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" ${custom})
  # These let `ctest` run from the root as well.
  if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build")
    file(WRITE "${PROJECT_SOURCE_DIR}/CTestCustom.cmake" ${custom})
    file(WRITE "${PROJECT_SOURCE_DIR}/CTestTestfile.cmake" "subdirs(build)\n")
  endif()
endfunction()

function(workbook_add_chapters)
  add_custom_target(ready)  # all that a student needs
  add_dependencies(ready checkup workbook-programs)
  set(left_out "{}")
  file(GLOB chapters CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/chapters" "chapters/ch*")
  foreach(chapter IN LISTS chapters)
    if(NOT chapter MATCHES "^ch[0-9]+$")
      message(WARNING "chapters/${chapter} is left out: a chapter's folder has a name like ch50.")
      continue()
    endif()
    workbook_try_chapter(${chapter} fault)
    if(fault)
      message(WARNING "chapters/${chapter} is left out. ${fault}")
      string(REGEX REPLACE "[\"\\;<>]" "'" fault "${fault}")
      string(JSON left_out SET "${left_out}" ${chapter} "\"${fault}\"")
      continue()
    endif()
    _workbook_add_chapter(${chapter})
  endforeach()
  _workbook_set_up_ctest()

  get_property(exercises GLOBAL PROPERTY workbook_exercises)
  get_property(checkup_judges GLOBAL PROPERTY workbook_checkup_judges)
  get_property(watched_functions GLOBAL PROPERTY simulator_watched_functions)
  get_property(runner_libraries GLOBAL PROPERTY workbook_runner_libraries)
  get_property(program_libraries GLOBAL PROPERTY workbook_program_libraries)
  get_property(simulator_libraries GLOBAL PROPERTY workbook_simulator_libraries)
  get_property(timer_libraries GLOBAL PROPERTY workbook_timer_libraries)
  get_property(gpu_libraries GLOBAL PROPERTY workbook_gpu_libraries)
  file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/catalog.json.in" template)
  string(CONFIGURE "${template}" catalog @ONLY)
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/catalog.json" CONTENT "${catalog}")
endfunction()
