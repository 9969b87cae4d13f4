# Tests that students are not given. In tests/CHAPTER/hidden, NAME_test.cpp adds to the tests of the
# exercise NAME, and any other .cpp file is shared by those.

# Sets `variable` to the exercise's hidden objects, each after a semicolon. They are linked last, so
# a failure that the student can repeat comes before one that they cannot.
function(workbook_hidden_tests variable chapter name)
  set(folder "${PROJECT_SOURCE_DIR}/tests/${chapter}/hidden")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  set(${variable} "" PARENT_SCOPE)
  if(sources AND NOT TARGET ${chapter}_hidden)
    _workbook_add_hidden_tests(${chapter} "${sources}")
  endif()
  if(EXISTS "${folder}/${name}_test.cpp")
    set(objects "$<TARGET_OBJECTS:${chapter}_hidden>")
    set(${variable} ";$<FILTER:${objects},INCLUDE,/${name}_test.cpp.o$>;$<FILTER:${objects},EXCLUDE,_test.cpp.o$>"
        PARENT_SCOPE)
  endif()
endfunction()

function(_workbook_add_hidden_tests chapter sources)
  foreach(source IN LISTS sources)
    # Or a slip in a file's name would leave its tests out, and nobody would know.
    file(STRINGS "${source}" cases REGEX "^[A-Z_]*TEST_CASE")
    get_filename_component(file "${source}" NAME)
    if((cases OR file MATCHES "_test\\.cpp$")
       AND NOT (file MATCHES "_test\\.cpp$" AND EXISTS "${PROJECT_SOURCE_DIR}/tests/${chapter}/${file}"))
      message(FATAL_ERROR "${source} must be called NAME_test.cpp, where NAME is an exercise of ${chapter}")
    endif()
  endforeach()
  # Named for its folder, which is how `class` tells its objects from the others.
  add_library(${chapter}_hidden OBJECT ${sources})
  target_link_libraries(${chapter}_hidden PRIVATE grading)
  add_dependencies(${chapter} ${chapter}_hidden)
endfunction()
