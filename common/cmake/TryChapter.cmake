# Reads the declarations of `chapter`, in the workbook at `root`, and stops at the first mistake.
cmake_policy(VERSION 3.25)

function(require_file file purpose)
  if(NOT EXISTS "${root}/${file}")
    message(FATAL_ERROR "${file} is missing. It holds ${purpose}. See book/manual/adding-a-chapter.md.")
  endif()
endfunction()

function(workbook_exercise name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WHOLE_GPU" "TITLE;POINTS" "CHECKS")
  set(unknown ${arg_CHECKS} ${arg_UNPARSED_ARGUMENTS})
  list(REMOVE_ITEM unknown hazards technique speed)
  if(unknown OR NOT arg_TITLE OR NOT arg_POINTS MATCHES "^[0-9]+(\\.[0-9]+)?$")
    message(FATAL_ERROR "${name} needs a TITLE, a number of POINTS, and CHECKS from hazards, technique and speed.")
  endif()
  require_file(tests/${chapter}/${name}_test.cpp "the tests of ${name}")
  require_file(chapters/${chapter}/skeleton/${name}.cu "what a student begins ${name} from")
  set(has_exercise TRUE PARENT_SCOPE)
endfunction()

function(workbook_shared_problems)
endfunction()

function(workbook_needs_architecture)
endfunction()

require_file(chapters/${chapter}/CMakeLists.txt "a workbook_exercise() for each exercise")
include("${root}/chapters/${chapter}/CMakeLists.txt")
if(NOT has_exercise)
  message(FATAL_ERROR "chapters/${chapter}/CMakeLists.txt declares no exercise.")
endif()
