# `workbook-class`, the program behind ./workbook handout and ./workbook class. A student's machine
# need not have libarchive or yaml-cpp, and then none of this is built.
list(APPEND CMAKE_PREFIX_PATH "${workbook_prefix}/tools")
find_package(LibArchive 3.4 QUIET)
find_path(YAML_CPP_INCLUDE_DIR yaml-cpp/yaml.h)
find_library(YAML_CPP_LIBRARY yaml-cpp)
if(NOT LibArchive_FOUND OR NOT YAML_CPP_INCLUDE_DIR OR NOT YAML_CPP_LIBRARY)
  add_custom_target(classes
    COMMAND "${CMAKE_COMMAND}" -E echo "libarchive or yaml-cpp is missing. ./workbook class installs them."
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  add_custom_target(workbook-class)
  add_dependencies(workbook-class classes)
  return()
endif()

add_folders(class . course_file gradebook handout intake jobs reports sandbox AS_ONE EXCEPT main init worker)
target_link_libraries(class PUBLIC judge LibArchive::LibArchive PRIVATE "${YAML_CPP_LIBRARY}")
target_include_directories(class SYSTEM PRIVATE "${YAML_CPP_INCLUDE_DIR}")

add_executable(workbook-class main.cpp)
target_link_libraries(workbook-class PRIVATE class)

# These two run in the sandbox, which need not show the libraries above.
add_executable(workbook-worker jobs/worker.cpp jobs/hidden.cpp jobs/mark.cpp)
target_link_libraries(workbook-worker PRIVATE judge)

add_executable(workbook-sandbox-init sandbox/init.cpp)
target_link_libraries(workbook-sandbox-init PRIVATE judge)

foreach(target class workbook-class workbook-worker workbook-sandbox-init)
  target_compile_options(${target} PRIVATE -O0)  # like the tool, these wait for other programs
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endforeach()

add_custom_target(classes)
add_dependencies(classes workbook-class workbook-worker workbook-sandbox-init grader)
