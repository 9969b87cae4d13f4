# Each instruction on random and edge operands: on the engine, and on a card or as recorded from one.
file(GLOB files CONFIGURE_DEPENDS *.cpp)
project_tests(instructions ${files})
target_link_libraries(instructions_tests PRIVATE simulator support ${CMAKE_DL_LIBS})
target_compile_options(instructions_tests PRIVATE -O1)
target_compile_definitions(instructions_tests PRIVATE RECORDED_ANSWERS="${CMAKE_CURRENT_SOURCE_DIR}/answers.tsv")
