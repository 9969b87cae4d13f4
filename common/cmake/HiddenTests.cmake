# Tests that students are not given. In tests/CHAPTER/hidden, NAME_test.cpp adds to the tests of the
# exercise NAME, and any other .cpp file is shared by those.

# Adds the exercise's hidden tests to CHAPTER_hidden_tests, and sets `has_hidden`.
function(workbook_hidden_tests chapter name)
  set(has_hidden FALSE PARENT_SCOPE)
  set(public "${PROJECT_SOURCE_DIR}/tests/${chapter}")
  file(GLOB sources CONFIGURE_DEPENDS "${public}/hidden/*.cpp")
  foreach(source IN LISTS sources)
    get_filename_component(file "${source}" NAME)
    file(STRINGS "${source}" cases REGEX "^[A-Z_]*TEST_CASE")
    if(file STREQUAL "${name}_test.cpp" OR NOT (cases OR file MATCHES "_test\\.cpp$"))
      if(NOT TARGET ${chapter}_hidden_tests)
        add_library(${chapter}_hidden_tests OBJECT)
        target_link_libraries(${chapter}_hidden_tests PRIVATE grading)
        target_compile_options(${chapter}_hidden_tests PRIVATE -fopenmp-simd)
      endif()
      target_sources(${chapter}_hidden_tests PRIVATE "${source}")
      if(file STREQUAL "${name}_test.cpp")
        set(has_hidden TRUE PARENT_SCOPE)
      endif()
    elseif(NOT file MATCHES "_test\\.cpp$" OR NOT EXISTS "${public}/${file}")
      # Or a slip in a file's name would leave its tests out, and nobody would know.
      message(FATAL_ERROR "${source} must be called NAME_test.cpp, where NAME is an exercise of ${chapter}")
    endif()
  endforeach()
endfunction()
