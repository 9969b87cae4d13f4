# Makes it safe to unpack a handout over an earlier one, with plain tar or unzip.
#
# A handout holds no exercises/, so it cannot replace an answer. It does hold .unpacked, a list of its
# files. That file's arrival makes the build configure again, and it is removed here once it is read.

# An archive's times may be older than the last build, which would then be taken for up to date.
function(_workbook_renew files)
  list(TRANSFORM files PREPEND "${CMAKE_SOURCE_DIR}/")
  file(TOUCH_NOCREATE ${files})
endfunction()

# Unpacking removes nothing, and the build takes every source in a folder, even one that only an earlier
# grader had. Those are moved, and not deleted, in case one is the student's own.
function(_workbook_put_aside_all_but files)
  string(TIMESTAMP now "%Y-%m-%d-%H%M%S")
  file(GLOB_RECURSE strays RELATIVE "${CMAKE_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}/common/*" "${CMAKE_SOURCE_DIR}/tests/*")
  list(REMOVE_ITEM strays ${files})
  foreach(stray IN LISTS strays)
    if(stray MATCHES "^tests/(ch[0-9]+)(/|$)")
      if(NOT "chapters/${CMAKE_MATCH_1}/CMakeLists.txt" IN_LIST files)
        continue()  # a chapter from an earlier handout
      endif()
    endif()
    set(place "${CMAKE_SOURCE_DIR}/.workbook/superseded/${now}/${stray}")
    get_filename_component(parent "${place}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    file(RENAME "${CMAKE_SOURCE_DIR}/${stray}" "${place}")
  endforeach()
endfunction()

function(_workbook_take_in_handout)
  set(list "${CMAKE_SOURCE_DIR}/.unpacked")
  if(EXISTS "${list}")
    file(STRINGS "${list}" files ENCODING UTF-8)
    list(POP_FRONT files format)
    if(NOT format STREQUAL "format 1")
      message(FATAL_ERROR "${list} is damaged, or is from another release. Unpack the handout again.")
    endif()
    _workbook_renew("${files}")
    if(NOT EXISTS "${CMAKE_SOURCE_DIR}/solutions")  # an instructor's copy has more on purpose
      _workbook_put_aside_all_but("${files}")
    endif()
    file(REMOVE "${list}")
  endif()
  file(GLOB watched CONFIGURE_DEPENDS "${list}")
endfunction()

function(_workbook_place_if_missing original place)
  set(place "${CMAKE_SOURCE_DIR}/exercises/${place}")
  if(NOT EXISTS "${place}" AND NOT IS_SYMLINK "${place}")
    get_filename_component(parent "${place}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    file(COPY_FILE "${CMAKE_SOURCE_DIR}/chapters/${original}" "${place}")
  endif()
  file(GLOB watched CONFIGURE_DEPENDS "${place}")  # so that one that is deleted comes back
endfunction()

function(_workbook_place_skeletons)
  file(GLOB skeletons RELATIVE "${CMAKE_SOURCE_DIR}/chapters" "${CMAKE_SOURCE_DIR}/chapters/ch*/skeleton/*")
  foreach(skeleton IN LISTS skeletons)
    string(REPLACE "/skeleton/" "/" place "${skeleton}")
    _workbook_place_if_missing("${skeleton}" "${place}")
  endforeach()
  _workbook_place_if_missing(.clang-format .clang-format)
endfunction()

_workbook_take_in_handout()
_workbook_place_skeletons()
