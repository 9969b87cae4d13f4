# A student waits for this build before their first verdict, and most of a file's time goes on the
# headers that it shares with its neighbours. So each folder is compiled as one file, which means that
# private names must differ within a folder, and only what is worth it is optimised. AS_ONE joins
# all the folders, and then names must differ among them too. A FOLDER may also be one file, named
# without its .cpp.
#
# add_folders(LIBRARY FOLDER... [AS_ONE] [APART NAME...] [EXCEPT NAME...] [OPTIONS FLAG...])
function(add_folders library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "AS_ONE" "" "APART;EXCEPT;OPTIONS")
  if(NOT TARGET ${library})
    add_library(${library} STATIC)
  endif()
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}.cpp")
    string(MAKE_C_IDENTIFIER "${folder}" group)
    if(arg_AS_ONE)
      set(group ${library})
    endif()
    foreach(file IN LISTS files)
      get_filename_component(name "${file}" NAME_WE)
      if(name IN_LIST arg_EXCEPT)
        continue()
      elseif(NOT name IN_LIST arg_APART)
        set_source_files_properties("${file}" PROPERTIES UNITY_GROUP ${group})
      endif()
      target_sources(${library} PRIVATE "${file}")
    endforeach()
  endforeach()
  target_compile_options(${library} PRIVATE ${arg_OPTIONS})
  if(NOT CMAKE_COMPILE_WARNING_AS_ERROR)
    target_compile_options(${library} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-w>")  # warnings take time
  endif()
endfunction()

# Code whose speed does not matter gets -Og. That compiles faster than -O0, which emits every small
# function of the standard library. Most other code gets this: -O1 without its slowest passes.
# With fewer passes, g++ takes some variables for uninitialised that are not.
set(QUICK_O1 -O1 -fno-dse -fno-ipa-modref -fno-thread-jumps -fno-tree-dominator-opts -fno-tree-dse -fno-tree-pta
    -fstack-reuse=none -Wno-maybe-uninitialized CACHE INTERNAL "")

add_folders(support . EXCEPT outputs OPTIONS -Og)  # outputs.cpp is part of `judge`
target_link_libraries(support PUBLIC fmt::fmt)
