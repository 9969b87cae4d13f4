add_library(mutations STATIC mutations.cpp)
target_link_libraries(mutations PUBLIC judge)

add_executable(mutate mutate.cpp)
target_link_libraries(mutate PRIVATE mutations)
target_compile_definitions(mutate PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
add_dependencies(mutate ready)
foreach(target mutations mutate)
  target_compile_options(${target} PRIVATE -O0)  # for a quick build
endforeach()

project_tests(mutation mutations_test.cpp)
target_link_libraries(mutation_tests PRIVATE mutations)
