# Writes to OUTPUT the functions of namespace workbook that OBJECTS call and do not define.
function(list_symbols variable)
  execute_process(COMMAND "${NM}" --target=elf64-little --extern-only --no-sort --format=just-symbols ${ARGN} ${OBJECTS}
                  OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "\\[abi:[a-z0-9]*\\]" "" text "${text}")
  string(REGEX REPLACE "[][]" "?" text "${text}")  # a bracket would join the items of a list
  string(REPLACE "\n" ";" text "${text}")
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

cmake_policy(VERSION 3.25)
list_symbols(symbols --undefined-only)
list_symbols(declarations --undefined-only --demangle)
list_symbols(listed --defined-only)
list(FILTER listed INCLUDE REGEX "^_ZN8workbook")
set(source "#include \"${CONTRACT}\"\n#include \"common/course/runner/functions.hpp\"\n")
foreach(symbol declaration IN ZIP_LISTS symbols declarations)
  if(symbol MATCHES "^_ZN8workbook" AND NOT symbol IN_LIST listed AND declaration MATCHES "(workbook::[^(]*)\\((.*)\\)$")
    string(APPEND source "WORKBOOK_FUNCTION(${symbol}, (${CMAKE_MATCH_1}), ${CMAKE_MATCH_2})\n")
    list(APPEND listed ${symbol})
  endif()
endforeach()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${source}" @ONLY)
file(TOUCH "${OUTPUT}.listed")
