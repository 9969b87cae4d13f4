# A student waits for this build before their first verdict, and most of a file's time goes on the
# headers that it shares with its neighbours. So each folder is compiled as one file, which means that
# private names must differ within a folder, and only what is worth it is optimised.
#
# add_folders(LIBRARY FOLDER... [APART NAME...] [EXCEPT NAME...] [OPTIONS FLAG...])
function(add_folders library)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "APART;EXCEPT;OPTIONS")
  if(NOT TARGET ${library})
    add_library(${library} STATIC)
  endif()
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB files CONFIGURE_DEPENDS "${folder}/*.cpp")
    string(MAKE_C_IDENTIFIER "${folder}" group)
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
endfunction()

add_folders(support support OPTIONS -O0)
target_link_libraries(support PUBLIC fmt::fmt)
target_compile_definitions(support PRIVATE WORKBOOK_ADDR2LINE="${CMAKE_ADDR2LINE}")

# The simulator. The `workbook` program reads PTX too, to make a debugger's mirrors.
add_folders(ptx simulator/ptx OPTIONS -O1)
target_link_libraries(ptx PUBLIC fmt::fmt)
add_folders(formats simulator/formats OPTIONS -O0)
target_link_libraries(formats PUBLIC support PRIVATE nlohmann_json::nlohmann_json)

set(wrapped memcpy memmove memset free _ZdlPv _ZdlPvm _ZdaPv
    curandCreateGenerator curandDestroyGenerator curandSetStream curandGenerate
    curandGenerateUniform curandGenerateUniformDouble curandGenerateNormal curandGenerateNormalDouble
    curandGenerateLongLong curandGenerateLogNormal curandGenerateLogNormalDouble curandGeneratePoisson)
list(TRANSFORM wrapped PREPEND "-Wl,--wrap=")

# A register's bits are read as many types, and only the PTX may fuse a multiplication and an addition.
set(exact -fno-strict-aliasing -ffp-contract=off -fno-math-errno)
set(lanes -O2 -ftree-vectorize -fvect-cost-model=dynamic)
add_library(instructions OBJECT)
add_library(engine OBJECT)
add_folders(instructions simulator/isa/instructions OPTIONS ${exact} ${lanes})
add_folders(engine simulator/engine simulator/engine/memory simulator/checks simulator/checks/races OPTIONS ${exact} ${lanes})
add_folders(simulator simulator/api simulator/driver simulator/isa/decoder simulator/plugins simulator/plugins/debugger
            APART follower OPTIONS ${exact} -O1)
foreach(target instructions engine)
  target_link_libraries(${target} PRIVATE fmt::fmt)
endforeach()
target_sources(simulator PRIVATE simulator/api/libraries/curand.cpp $<TARGET_OBJECTS:instructions> $<TARGET_OBJECTS:engine>)
# Libraries that come later on a link's command line need the wrappers too.
target_link_libraries(simulator PUBLIC ptx CUDA::curand Threads::Threads ${wrapped} -Wl,--undefined=__wrap_memcpy)

# The profiler: its model, the probe that goes with the simulator, and the timer for a real GPU.
add_folders(profiler profiler APART gpu_timer OPTIONS -O0)
target_link_libraries(profiler PUBLIC formats)
add_folders(probe simulator/plugins/probe OPTIONS -O1)
target_link_libraries(probe PUBLIC simulator formats)
set(probe -Wl,--undefined=start_recorder $<TARGET_FILE:probe> $<TARGET_FILE:profiler> $<TARGET_FILE:formats>)
set(timer -Wl,--wrap=cudaLaunchKernel,--wrap=cudaLaunchCooperativeKernel,--wrap=__cudaLaunchKernel
          -Wl,--undefined=__wrap_cudaLaunchKernel $<TARGET_FILE:profiler> $<TARGET_FILE:formats>)
set_property(GLOBAL PROPERTY workbook_timer_libraries ${timer} $<TARGET_FILE:support>
             $<TARGET_LINKER_FILE:fmt::fmt> -Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt>)

# What a program of the user's own is linked with, beside the simulator.
add_folders(monitor simulator/plugins/monitor OPTIONS -O1)
target_link_libraries(monitor PRIVATE fmt::fmt)
set(libraries $<TARGET_FILE:monitor> ${probe} $<TARGET_FILE:simulator> $<TARGET_FILE:ptx> $<TARGET_FILE:support>)
if(OPENBLAS_LIBRARY AND OPENBLAS_INCLUDE_DIR)
  add_library(simulated_cublas STATIC simulator/api/libraries/blas_handles.cpp simulator/api/libraries/blas_routines.cpp)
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
add_folders(grading grading EXCEPT main backend_gpu OPTIONS -O1)
target_link_libraries(grading PUBLIC Catch2::Catch2 profiler)

add_library(grading_main STATIC grading/main.cpp)
target_compile_options(grading_main PRIVATE -O0)
add_folders(grading_simulator grading/simulated OPTIONS -O1)
workbook_simulated_sources(grading_simulator grading/probes.cu)
add_library(grading_gpu STATIC grading/backend_gpu.cpp grading/probes.cu)
foreach(target grading_main grading_simulator grading_gpu)
  target_link_libraries(${target} PRIVATE grading)
endforeach()

# The `workbook` program links each answer with these.
set(libraries "")
foreach(target grading_main grading support Catch2::Catch2 fmt::fmt CUDA::curand)
  list(APPEND libraries "$<TARGET_LINKER_FILE:${target}>")
endforeach()
foreach(target fmt::fmt CUDA::curand Catch2::Catch2)
  list(APPEND libraries "-Wl,-rpath,$<TARGET_FILE_DIR:${target}>")
endforeach()
set_property(GLOBAL PROPERTY workbook_simulator_libraries
  -Wl,--as-needed,--start-group $<TARGET_FILE:grading_simulator> ${probe} $<TARGET_FILE:simulator>
  $<TARGET_FILE:ptx> ${libraries} -Wl,--end-group ${wrapped})
set_property(GLOBAL PROPERTY workbook_gpu_libraries
  -Wl,--as-needed,--start-group $<TARGET_FILE:grading_gpu> ${timer} $<TARGET_FILE:CUDA::cudart_static>
  ${libraries} -Wl,--end-group -ldl -lrt -pthread)

add_folders(tool tool tool/profile tool/programs EXCEPT main OPTIONS -O0)
target_link_libraries(tool PUBLIC profiler ptx nlohmann_json::nlohmann_json Threads::Threads)

# As a file of `workbook` itself it would wait for gpu_probe, and be compiled last, on one core.
add_library(workbook_main OBJECT tool/main.cpp)
target_link_libraries(workbook_main PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
target_compile_options(workbook_main PRIVATE -O0)

add_executable(workbook)
target_link_libraries(workbook PRIVATE workbook_main tool)
set_target_properties(workbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(gpu_probe tool/gpu_probe.cu)

add_dependencies(workbook gpu_probe)

add_library(checkup OBJECT checkup/checkup_test.cpp)
target_link_libraries(checkup PRIVATE grading)
target_compile_options(checkup PRIVATE -O0)

# A student waits only for what their next command needs.
add_dependencies(monitor simulator probe profiler)
add_custom_target(grader_without_gpu)
add_dependencies(grader_without_gpu workbook simulator probe grading_main grading_simulator)
add_custom_target(grader)
add_dependencies(grader grader_without_gpu monitor grading_gpu checkup)
