# The labs need a GPU, so these tests give them the simulator in its place, at tiny sizes. That shows
# that every experiment runs and verifies. The times mean nothing, and stay in scratch folders.
if(NOT TARGET lab_driver)
  return()
endif()

add_executable(lab_tests sheet_test.cpp findings_test.cpp report_test.cpp
               "${PROJECT_SOURCE_DIR}/common/lab/measure/findings.cpp")
target_link_libraries(lab_tests PRIVATE lab_driver Catch2::Catch2WithMain)

function(lab_test name label filter)
  add_test(NAME lab.${name} COMMAND lab_tests ${filter})
  # Catch2 exits with 4 when everything was skipped, and also when four assertions fail.
  set_tests_properties(lab.${name} PROPERTIES LABELS ${label} TIMEOUT 1800
                       SKIP_REGULAR_EXPRESSION "assertions: - none -")
endfunction()
lab_test(parts project "~[plots]~[commands]~[everything]")
lab_test(plots project "[plots]")

if(NOT EXISTS "${PROJECT_SOURCE_DIR}/solutions" OR NOT TARGET simulated_cublas)
  add_test(NAME lab.commands COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: this needs the solutions and OpenBLAS")
  set_tests_properties(lab.commands PROPERTIES LABELS project SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

target_sources(lab_tests PRIVATE commands_test.cpp simulated_lab.cpp)
target_compile_definitions(lab_tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" LINKER_INPUTS="${CMAKE_CURRENT_BINARY_DIR}/labs")
lab_test(commands project "[commands]")
lab_test(everything long "[everything]")

# Rivals that only call cuBLAS are plain C++, and run as they are. The rest have stand-ins.
set(rivals "${PROJECT_SOURCE_DIR}/tests/ch03/rivals.cu" "${PROJECT_SOURCE_DIR}/tests/ch04/rivals.cu")
set_source_files_properties(${rivals} PROPERTIES LANGUAGE CXX)
file(GLOB stand_ins CONFIGURE_DEPENDS stand_ins/*.cpp)
add_library(lab_stand_ins STATIC ${stand_ins} ${rivals})
file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/common/lab/measure/*.cu")
workbook_simulated_sources(lab_stand_ins ${kernels})
add_dependencies(lab_tests labs lab_stand_ins simulated_cublas simulated_curand)

get_property(libraries GLOBAL PROPERTY workbook_lab_libraries)
get_property(simulator GLOBAL PROPERTY simulator_link_line)
file(GLOB chapters RELATIVE "${PROJECT_SOURCE_DIR}/chapters" "${PROJECT_SOURCE_DIR}/chapters/ch*")
foreach(chapter IN LISTS chapters)
  if(NOT TARGET ${chapter}_lab_host)
    continue()
  endif()
  file(GLOB kernels CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/chapters/${chapter}/lab/*.cu")
  set(objects "")
  if(kernels)
    add_library(${chapter}_lab_simulated STATIC)
    set_target_properties(${chapter}_lab_simulated PROPERTIES LINKER_LANGUAGE CXX)
    workbook_simulated_sources(${chapter}_lab_simulated ${kernels})
    add_dependencies(lab_tests ${chapter}_lab_simulated)
    get_target_property(objects ${chapter}_lab_simulated SOURCES)
  endif()
  set(inputs "$<TARGET_OBJECTS:${chapter}_lab_host>" "$<TARGET_OBJECTS:lab_host>" ${objects}
      # The rivals are declared weak, which would not draw them out of an archive.
      -Wl,--whole-archive "$<TARGET_FILE:lab_stand_ins>" -Wl,--no-whole-archive
      -Wl,--as-needed "$<TARGET_FILE:simulated_cublas>" ${simulator} ${libraries})
  file(GENERATE OUTPUT "labs/${chapter}.txt" CONTENT "${inputs}")
endforeach()
