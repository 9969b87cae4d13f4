# The project's own tests. Those of the exercises belong to the chapters.
list(APPEND CMAKE_MODULE_PATH "${Catch2_DIR}" "${catch2_SOURCE_DIR}/extras")
include(Catch)

# project_tests(NAME FILE... [APART] [LONG TAG...]) makes a Catch2 program, each of whose cases is a test
# named NAME.case. Those with one of the tags are labelled `long`. Without APART, the files are compiled
# as one, so their private names must differ.
function(project_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg APART "" LONG)
  add_executable(${name}_tests ${arg_UNPARSED_ARGUMENTS})
  if(NOT arg_APART)
    set_target_properties(${name}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
  target_link_libraries(${name}_tests PRIVATE Catch2::Catch2WithMain)
  target_compile_options(${name}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)  # for a quick build
  target_compile_definitions(${name}_tests PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
  # Not by exit status, which is the same for a skip as for four failed assertions.
  set(skip SKIP_REGULAR_EXPRESSION "test cases: 1 . 1 skipped")
  set(quick "")
  if(arg_LONG)
    list(JOIN arg_LONG "," long)
    list(JOIN arg_LONG "~" others)
    set(quick TEST_SPEC "~${others}")
    catch_discover_tests(${name}_tests TEST_PREFIX ${name}. TEST_SPEC "${long}"
                         PROPERTIES LABELS long ${skip})
  endif()
  catch_discover_tests(${name}_tests TEST_PREFIX ${name}. ${quick} PROPERTIES LABELS project ${skip})
endfunction()

file(GLOB lists CONFIGURE_DEPENDS "*/CMakeLists.txt")
foreach(list IN LISTS lists)
  get_filename_component(folder "${list}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
