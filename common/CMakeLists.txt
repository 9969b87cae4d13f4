add_subdirectory(support)
add_subdirectory(simulator)
add_subdirectory(course/runner)
get_property(simulator GLOBAL PROPERTY simulator_link_line)
set(fmt $<TARGET_LINKER_FILE:fmt::fmt> -Wl,-rpath,$<TARGET_FILE_DIR:fmt::fmt>)

# The profiler: its model, and the timer for a real GPU.
add_folders(profiler profiler APART gpu_timer OPTIONS -Og)
target_link_libraries(profiler PUBLIC formats)
set(profiler $<TARGET_FILE:profiler> $<TARGET_FILE:formats> $<TARGET_FILE:support> ${fmt})
set(timer -Wl,--wrap=cudaLaunchKernel,--wrap=cudaLaunchCooperativeKernel,--wrap=__cudaLaunchKernel
          -Wl,--undefined=__wrap_cudaLaunchKernel)
set_property(GLOBAL PROPERTY workbook_timer_libraries ${timer} ${profiler})

# What a program of the user's own is linked with.
add_custom_target(program_libraries)
add_dependencies(program_libraries simulated_curand simulator profiler)
set(libraries "")
if(TARGET simulated_cublas)
  add_dependencies(program_libraries simulated_cublas)
  get_filename_component(folder "${OPENBLAS_LIBRARY}" DIRECTORY)
  set(libraries $<TARGET_FILE:simulated_cublas> "${OPENBLAS_LIBRARY}" "-Wl,-rpath,${folder}")
endif()
set_property(GLOBAL PROPERTY workbook_program_libraries -Wl,--as-needed ${libraries} ${simulator} ${fmt})

# What tests are made of: one part that is the same everywhere, and one for each back end.
add_folders(grading grading grading/remote AS_ONE EXCEPT main backend_gpu pinned_on_gpu APART cuda_calls products
            OPTIONS ${QUICK_O1} -fopenmp-simd)
set_source_files_properties(grading/remote/cuda_calls.cpp PROPERTIES COMPILE_OPTIONS -Og)
set_source_files_properties(grading/products.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(grading PUBLIC Catch2::Catch2 profiler channel)

add_library(grading_main STATIC grading/main.cpp)
target_compile_options(grading_main PRIVATE -Og)
add_folders(grading_simulator grading/simulated OPTIONS ${QUICK_O1})
workbook_simulated_sources(grading_simulator grading/probes.cu)
add_library(grading_gpu STATIC grading/backend_gpu.cpp grading/pinned_on_gpu.cpp grading/probes.cu)
foreach(target grading_main grading_simulator grading_gpu)
  target_link_libraries(${target} PRIVATE grading)
endforeach()

# A judge is linked with these. So is an answer that is to be debugged.
set(libraries $<TARGET_FILE:grading_main> $<TARGET_FILE:grading> $<TARGET_FILE:channel> ${profiler})
foreach(target Catch2::Catch2 CUDA::curand)
  list(APPEND libraries "$<TARGET_LINKER_FILE:${target}>" "-Wl,-rpath,$<TARGET_FILE_DIR:${target}>")
endforeach()
set(pinned cudaMallocHost cudaHostAlloc cudaMallocManaged cudaFreeHost cudaFree)
list(TRANSFORM pinned PREPEND "-Wl,--wrap=")
set_property(GLOBAL PROPERTY workbook_simulator_libraries
  -Wl,--as-needed,--undefined=curandCreateGenerator,--start-group $<TARGET_FILE:grading_simulator> ${simulator} ${libraries} -Wl,--end-group -pthread)
set_property(GLOBAL PROPERTY workbook_gpu_libraries
  -Wl,--as-needed,--start-group $<TARGET_FILE:grading_gpu> ${timer} ${pinned} $<TARGET_FILE:CUDA::cudart_static>
  ${libraries} -Wl,--end-group -ldl -lrt -pthread)

# The commands and the toolchain are compiled with the judge, so that they share its instances of the
# templates in <regex> and the JSON library.
add_folders(judge course/judge course/judge/profile support/toolchain support/outputs cli AS_ONE EXCEPT main OPTIONS -Og)
target_link_libraries(judge PUBLIC profiler ptx nlohmann_json::nlohmann_json Threads::Threads)
add_library(cli OBJECT)  # as part of `workbook` itself it would wait for gpu_probe
add_folders(cli cli/main OPTIONS -Og)
target_link_libraries(cli PUBLIC judge)

add_executable(workbook)
target_link_libraries(workbook PRIVATE cli)
set_target_properties(workbook PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(workbook-programs)
add_folders(workbook-programs cli/programs cli/profile cli/exec AS_ONE OPTIONS -Og)
target_link_libraries(workbook-programs PRIVATE judge)
set_target_properties(workbook-programs PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_executable(gpu_probe course/judge/gpu_probe.cu)

add_dependencies(workbook gpu_probe)
add_dependencies(workbook-programs gpu_probe)

# The precompiled header for the chapters' tests. CMake makes one only for a target with a source.
file(CONFIGURE OUTPUT test_header.cpp CONTENT "")
add_library(test_header OBJECT "${CMAKE_CURRENT_BINARY_DIR}/test_header.cpp")
target_link_libraries(test_header PRIVATE grading)
target_compile_options(test_header PRIVATE -fopenmp-simd)
target_precompile_headers(test_header PRIVATE grading/grading.hpp)

add_library(checkup_tests OBJECT checkup/checkup_test.cpp)
target_link_libraries(checkup_tests PRIVATE grading)
target_compile_options(checkup_tests PRIVATE -O0)

# A student waits only for what their next command needs.
add_custom_target(grader_without_gpu)
add_dependencies(grader_without_gpu workbook workbook-runner simulator simulated_curand grading_main grading_simulator)
add_custom_target(configured)  # nothing at all
add_custom_target(grader)
add_dependencies(grader grader_without_gpu program_libraries grading_gpu)

workbook_add_judges(checkup common/checkup/contract.hpp)
workbook_judges_as_json(checkup_judges checkup checkup FALSE)
set_property(GLOBAL PROPERTY workbook_checkup_judges "${checkup_judges}")
