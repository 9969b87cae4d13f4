# Tests that students are not given. In tests/CHAPTER/hidden, NAME_test.cpp adds to the tests of the
# exercise NAME, and any other .cpp file is shared by those.

# Call this once the exercise has its public tests. Those then run first, so a failure that the student
# can repeat comes before one that they cannot.
function(workbook_hidden_tests chapter name)
  set(public "${PROJECT_SOURCE_DIR}/tests/${chapter}")
  file(GLOB sources CONFIGURE_DEPENDS "${public}/hidden/*.cpp")
  foreach(source IN LISTS sources)
    get_filename_component(file "${source}" NAME)
    file(STRINGS "${source}" cases REGEX "^[A-Z_]*TEST_CASE")
    if(file STREQUAL "${name}_test.cpp" OR NOT (cases OR file MATCHES "_test\\.cpp$"))
      target_sources(${chapter}_tests PRIVATE "${source}")
    elseif(NOT file MATCHES "_test\\.cpp$" OR NOT EXISTS "${public}/${file}")
      # Or a slip in a file's name would leave its tests out, and nobody would know.
      message(FATAL_ERROR "${source} must be called NAME_test.cpp, where NAME is an exercise of ${chapter}")
    endif()
  endforeach()
endfunction()
