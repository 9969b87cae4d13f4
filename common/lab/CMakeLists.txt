# `./workbook lab` and `./workbook bench`.
#
# driver/ is the program that a person runs. It links each answer with measure/ and with every file
# in chapters/CHAPTER/lab/, runs the result, and shows what comes back. sheet/ serves them both.

find_package(OpenMP COMPONENTS CXX)
if(NOT TARGET CUDA::cublas OR NOT OpenMP_CXX_FOUND)
  message(STATUS "The labs are left out: they need cuBLAS and OpenMP")
  add_custom_target(labs
    COMMAND "${CMAKE_COMMAND}" -E echo "The labs need cuBLAS and OpenMP."
    COMMAND "${CMAKE_COMMAND}" -E false)
  add_custom_target(workbook-lab)
  add_dependencies(workbook-lab labs)
  return()
endif()

# When it optimises, g++ 12 sees an overlap in every "text" + std::string (its bug 105329).
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # The second option is for clang-tidy, which does not know the first.
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-unknown-warning-option>")
endif()

add_folders(lab_sheet sheet OPTIONS -O1)
target_link_libraries(lab_sheet PUBLIC support)

add_folders(lab_driver driver EXCEPT main)
target_link_libraries(lab_driver PUBLIC lab_sheet judge)
target_compile_options(lab_driver PUBLIC -O0)  # it waits for other programs
add_executable(workbook-lab driver/main.cpp)
target_link_libraries(workbook-lab PRIVATE lab_driver)
set_target_properties(workbook-lab PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_dependencies(workbook-lab gpu_probe)

add_custom_target(labs)
add_dependencies(labs workbook-lab)

set(libraries "$<TARGET_FILE:lab_sheet>" "$<TARGET_FILE:support>" "$<TARGET_LINKER_FILE:fmt::fmt>"
    "-Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt>" "$<TARGET_LINKER_FILE:CUDA::curand>"
    "-Wl,-rpath,$<TARGET_FILE_DIR:CUDA::curand>" ${OpenMP_CXX_FLAGS} -ldl -lrt -pthread)

add_library(lab_options INTERFACE)
target_link_libraries(lab_options INTERFACE lab_sheet)
# The CPU gets every instruction that it has, or its times would flatter the GPU.
target_compile_options(lab_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-O3;-march=native;${OpenMP_CXX_FLAGS}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>")
if(OPENBLAS_LIBRARY AND OPENBLAS_INCLUDE_DIR)
  target_compile_definitions(lab_options INTERFACE WORKBOOK_HAS_OPENBLAS)
  target_include_directories(lab_options SYSTEM INTERFACE "${OPENBLAS_INCLUDE_DIR}")
  get_filename_component(folder "${OPENBLAS_LIBRARY}" DIRECTORY)
  list(APPEND libraries "${OPENBLAS_LIBRARY}" "-Wl,-rpath,${folder}")
else()
  message(STATUS "There is no OpenBLAS, so the labs will leave out its times")
endif()
set_property(GLOBAL PROPERTY workbook_lab_libraries ${libraries})

# Makes NAME_host of the folder's .cpp files, and NAME_device of its .cu files. They are apart so
# that the project's tests can put the simulator's build of the second in its place.
function(_workbook_lab_objects name folder)
  file(GLOB host CONFIGURE_DEPENDS "${folder}/*.cpp")
  file(GLOB device CONFIGURE_DEPENDS "${folder}/*.cu")
  set(objects "")
  foreach(side IN ITEMS host device)
    if(${side})
      add_library(${name}_${side} OBJECT ${${side}})
      target_link_libraries(${name}_${side} PRIVATE lab_options)
      target_compile_definitions(${name}_${side} PRIVATE LAB_FOLDER="${folder}")  # to find its scripts
      add_dependencies(labs ${name}_${side})
      list(APPEND objects "$<TARGET_OBJECTS:${name}_${side}>")
    endif()
  endforeach()
  if(host AND TARGET lab_header)
    target_precompile_headers(${name}_host REUSE_FROM lab_header)
  endif()
  set(${name}_objects ${objects} PARENT_SCOPE)
endfunction()

_workbook_lab_objects(lab "${CMAKE_CURRENT_SOURCE_DIR}/measure")

# The precompiled header for the chapters' labs. CMake makes one only for a target with a source.
file(CONFIGURE OUTPUT lab_header.cpp CONTENT "")
add_library(lab_header OBJECT "${CMAKE_CURRENT_BINARY_DIR}/lab_header.cpp")
target_link_libraries(lab_header PRIVATE lab_options)
target_precompile_headers(lab_header PRIVATE lab.hpp)

# labs/CHAPTER.txt tells the driver what to give the linker, as a CMake list.
file(GLOB chapters CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/chapters" "${PROJECT_SOURCE_DIR}/chapters/ch*")
foreach(chapter IN LISTS chapters)
  if(NOT TARGET ${chapter})
    continue()
  endif()
  _workbook_lab_objects(${chapter}_lab "${PROJECT_SOURCE_DIR}/chapters/${chapter}/lab")
  set(inputs ${${chapter}_lab_objects})
  if(NOT inputs)
    file(REMOVE "${PROJECT_BINARY_DIR}/labs/${chapter}.txt")
    continue()
  endif()
  if(TARGET ${chapter}_rivals)
    add_dependencies(labs ${chapter}_rivals)
    list(APPEND inputs "$<TARGET_OBJECTS:${chapter}_rivals>")
  endif()
  list(APPEND inputs ${lab_objects} -Wl,--as-needed "$<TARGET_LINKER_FILE:CUDA::cublas>"
       "$<TARGET_FILE:CUDA::cudart_static>" ${libraries})
  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/labs/${chapter}.txt" CONTENT "${inputs}")
endforeach()
