# Each library is all the .cpp files of its folders, but for those named apart.
function(sources_in variable)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "")
  list(TRANSFORM arg_UNPARSED_ARGUMENTS APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  if(arg_EXCEPT)
    list(FILTER files EXCLUDE REGEX "/(${arg_EXCEPT})\\.cpp$")
  endif()
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

sources_in(files system)
add_library(system STATIC ${files})
target_link_libraries(system PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(system PRIVATE WORKBOOK_ADDR2LINE="${CMAKE_ADDR2LINE}")

# The simulator. The `workbook` program reads PTX too, to make a debugger's mirrors.
sources_in(files simulator/ptx)
add_library(ptx STATIC ${files} simulator/debugger/mirror_source.cpp)
target_link_libraries(ptx PUBLIC fmt::fmt)

set(wrapped memcpy memmove memset free _ZdlPv _ZdlPvm _ZdaPv
    curandCreateGenerator curandDestroyGenerator curandSetStream curandGenerate
    curandGenerateUniform curandGenerateUniformDouble curandGenerateNormal curandGenerateNormalDouble
    curandGenerateLongLong curandGenerateLogNormal curandGenerateLogNormalDouble curandGeneratePoisson)
list(TRANSFORM wrapped PREPEND "-Wl,--wrap=")

set(folders . api debugger decoder engine instructions memory observers races runtime)
list(TRANSFORM folders PREPEND simulator/)
sources_in(files ${folders} EXCEPT mirror_source)
add_library(simulator STATIC ${files} simulator/libraries/curand.cpp)
# Libraries that come later on a link's command line need the wrappers too.
target_link_libraries(simulator PUBLIC ptx CUDA::curand Threads::Threads ${wrapped} -Wl,--undefined=__wrap_memcpy)
# A register's bits are read as many types, and only the PTX may fuse a multiplication and an addition.
target_compile_options(simulator PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno)

# What a program of the user's own is linked with, beside the simulator.
sources_in(files simulator/monitor)
add_library(monitor STATIC ${files})
target_link_libraries(monitor PRIVATE fmt::fmt)
set(libraries $<TARGET_FILE:monitor> $<TARGET_FILE:simulator> $<TARGET_FILE:ptx> $<TARGET_FILE:system>)
if(OPENBLAS_LIBRARY AND OPENBLAS_INCLUDE_DIR)
  add_library(simulated_cublas STATIC simulator/libraries/blas_handles.cpp simulator/libraries/blas_routines.cpp)
  target_include_directories(simulated_cublas SYSTEM PRIVATE "${OPENBLAS_INCLUDE_DIR}")
  target_link_libraries(simulated_cublas PUBLIC simulator "${OPENBLAS_LIBRARY}")
  add_dependencies(monitor simulated_cublas)
  get_filename_component(folder "${OPENBLAS_LIBRARY}" DIRECTORY)
  list(APPEND libraries $<TARGET_FILE:simulated_cublas> "${OPENBLAS_LIBRARY}" "-Wl,-rpath,${folder}")
endif()
foreach(target fmt::fmt CUDA::curand)
  list(APPEND libraries "$<TARGET_LINKER_FILE:${target}>" "-Wl,-rpath,$<TARGET_FILE_DIR:${target}>")
endforeach()
set_property(GLOBAL PROPERTY workbook_program_libraries
  -Wl,--undefined=start_monitor,--as-needed,--start-group ${libraries} -Wl,--end-group ${wrapped})

# What tests are made of: one part that is the same everywhere, and one for each back end.
sources_in(files grading EXCEPT "main|backend_gpu")
add_library(grading STATIC ${files})
target_link_libraries(grading PUBLIC Catch2::Catch2 system)

add_library(grading_main STATIC grading/main.cpp)
sources_in(files grading/simulated)
add_library(grading_simulator STATIC ${files})
workbook_simulated_sources(grading_simulator grading/probes.cu)
add_library(grading_gpu STATIC grading/backend_gpu.cpp grading/probes.cu)
foreach(target grading_main grading_simulator grading_gpu)
  target_link_libraries(${target} PRIVATE grading)
endforeach()

# The `workbook` program links each answer with these.
set(libraries "")
foreach(target grading_main grading system Catch2::Catch2 fmt::fmt CUDA::curand)
  list(APPEND libraries "$<TARGET_LINKER_FILE:${target}>")
endforeach()
foreach(target fmt::fmt CUDA::curand Catch2::Catch2)
  list(APPEND libraries "-Wl,-rpath,$<TARGET_FILE_DIR:${target}>")
endforeach()
set_property(GLOBAL PROPERTY workbook_simulator_libraries
  -Wl,--as-needed,--start-group $<TARGET_FILE:grading_simulator> $<TARGET_FILE:simulator>
  $<TARGET_FILE:ptx> ${libraries} -Wl,--end-group ${wrapped})
set_property(GLOBAL PROPERTY workbook_gpu_libraries
  -Wl,--as-needed,--start-group $<TARGET_FILE:grading_gpu> $<TARGET_FILE:CUDA::cudart_static>
  ${libraries} -Wl,--end-group -ldl -lrt -pthread)

sources_in(files tool tool/programs EXCEPT main)
add_library(tool STATIC ${files})
target_link_libraries(tool PUBLIC system ptx nlohmann_json::nlohmann_json Threads::Threads)

add_executable(workbook tool/main.cpp)
target_link_libraries(workbook PRIVATE tool)
set_target_properties(workbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# This code waits for other programs, so a quick first build is worth more than optimisation.
target_compile_options(tool PRIVATE -O0)
target_compile_options(workbook PRIVATE -O0)

add_executable(gpu_probe tool/gpu_probe.cu)

add_custom_target(grader)
add_dependencies(grader workbook gpu_probe simulator monitor grading_main grading_simulator grading_gpu)
