file(GLOB files CONFIGURE_DEPENDS *.cpp)
project_tests(profile ${files} ../commands/student.cpp)
target_link_libraries(profile_tests PRIVATE judge)
add_dependencies(profile_tests ready)

add_test(NAME profile.figures COMMAND python3 -B "${PROJECT_SOURCE_DIR}/book/figures/draw.py" $<TARGET_FILE:workbook> --check)
set_tests_properties(profile.figures PROPERTIES LABELS long)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/gpu")  # a handout lacks it
  foreach(table simple unseen pairs hopper)
    add_test(NAME profile.accuracy.${table} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/gpu/score.py" $<TARGET_FILE:workbook> H100 ${table})
    set_tests_properties(profile.accuracy.${table} PROPERTIES LABELS long)
  endforeach()
endif()
