# A judge is a program that holds a chapter's tests, and no student's code. It is built once, for the
# simulator and for a GPU. Hidden tests have judges of their own.

function(_workbook_link_judge judge backend)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OBJECTS;LIBRARIES")
  get_property(libraries GLOBAL PROPERTY workbook_${backend}_libraries)
  # Hidden tests are in the program, and a compiler could copy it into an answer that prints it.
  if(judge MATCHES "_hidden_")
    set(protect COMMAND chmod a=x "${judge}")
  endif()
  set(archives ${libraries})
  list(FILTER archives INCLUDE REGEX "^\\$<TARGET_FILE:")
  add_custom_command(OUTPUT "${judge}"
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${judge}"
    COMMAND "${CMAKE_CXX_COMPILER}" -pie -o "${judge}" ${arg_OBJECTS} ${arg_LIBRARIES} ${libraries}
    ${protect}
    DEPENDS ${arg_OBJECTS} ${archives}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

# Makes the targets NAME_without_gpu and NAME from NAME_tests, and from NAME_hidden_tests and
# NAME_rivals if they exist. `contract` declares the functions that the tests call.
function(workbook_add_judges name contract)
  set(folder "${PROJECT_BINARY_DIR}/judges")
  file(MAKE_DIRECTORY "${folder}")
  set(tests ${name}_tests)
  set(objects "$<TARGET_OBJECTS:${name}_tests>")
  if(TARGET ${name}_hidden_tests)
    list(APPEND tests ${name}_hidden_tests)
    set(hidden "$<TARGET_OBJECTS:${name}_hidden_tests>")
  endif()

  # The functions that the tests call are compiled twice: see common/course/runner/functions.hpp.
  set(functions "${folder}/${name}_functions.cpp")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ListFunctions.cmake")
  add_custom_command(OUTPUT "${functions}.listed" BYPRODUCTS "${functions}"
    COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DCONTRACT=${contract}" "-DOUTPUT=${functions}"
            "-DOBJECTS=${objects}$<SEMICOLON>${hidden}" -P "${script}"
    DEPENDS ${tests} "${objects}" ${hidden} "${script}"
    VERBATIM)
  add_custom_target(${name}_functions DEPENDS "${functions}.listed")
  foreach(side senders receivers)
    add_library(${name}_${side} OBJECT "${functions}")
    target_compile_options(${name}_${side} PRIVATE -O0 -w)
    add_dependencies(${name}_${side} ${name}_functions)
  endforeach()
  target_compile_definitions(${name}_receivers PRIVATE WORKBOOK_RUNNER)

  foreach(backend simulator gpu)
    set(shared "$<TARGET_OBJECTS:${name}_senders>")
    set(libraries "")
    if(backend STREQUAL gpu AND TARGET ${name}_rivals)
      list(APPEND shared "$<TARGET_OBJECTS:${name}_rivals>")
      set(libraries "$<TARGET_LINKER_FILE:CUDA::cublas>")
    endif()
    set(${backend} "${folder}/${name}_on_${backend}")
    _workbook_link_judge("${${backend}}" ${backend} OBJECTS "${objects}" ${shared} LIBRARIES ${libraries})
    if(hidden)
      list(APPEND ${backend} "${folder}/${name}_hidden_on_${backend}")
      _workbook_link_judge("${folder}/${name}_hidden_on_${backend}" ${backend} LIBRARIES ${libraries}
                           OBJECTS "${hidden}" "$<FILTER:${objects},EXCLUDE,_test.cpp.o$>" ${shared})
    endif()
  endforeach()
  add_custom_target(${name}_without_gpu ALL DEPENDS ${simulator})
  add_dependencies(${name}_without_gpu grader_without_gpu ${tests} ${name}_senders ${name}_receivers)
  add_custom_target(${name} ALL DEPENDS ${gpu})
  add_dependencies(${name} grader ${name}_without_gpu)
  if(TARGET ${name}_rivals)
    add_dependencies(${name} ${name}_rivals)
  endif()
endfunction()

# What the catalog says of one exercise's judges. A class is graded again when any of it changes.
function(workbook_judges_as_json variable name exercise has_hidden)
  set(stem "${PROJECT_BINARY_DIR}/judges/${name}")
  set(objects "$<TARGET_OBJECTS:${name}_tests>")
  if(has_hidden)
    set(hidden "\"hidden_on_simulator\": \"${stem}_hidden_on_simulator\", \"hidden_on_gpu\": \"${stem}_hidden_on_gpu\",
       \"hidden_objects\": \"$<TARGET_OBJECTS:${name}_hidden_tests>\",")
  endif()
  set(${variable} "{\"on_simulator\": \"${stem}_on_simulator\", \"on_gpu\": \"${stem}_on_gpu\", ${hidden}
       \"runner\": \"$<TARGET_FILE:workbook-runner>\", \"receivers\": \"$<TARGET_OBJECTS:${name}_receivers>\",
       \"test_objects\": \"$<FILTER:${objects},INCLUDE,/${exercise}_test.cpp.o$>;$<FILTER:${objects},EXCLUDE,_test.cpp.o$>\"}"
      PARENT_SCOPE)
endfunction()
