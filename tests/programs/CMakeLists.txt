file(GLOB files CONFIGURE_DEPENDS *.cpp)
project_tests(programs ${files} ../commands/student.cpp)
target_link_libraries(programs_tests PRIVATE judge)
add_dependencies(programs_tests ready)
