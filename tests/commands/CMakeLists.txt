file(GLOB files CONFIGURE_DEPENDS *.cpp)
project_tests(commands ${files})
target_link_libraries(commands_tests PRIVATE judge)
add_dependencies(commands_tests ready)
