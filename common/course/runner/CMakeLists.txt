# The runner: the only code that is linked with a student's.
add_library(channel STATIC channel.cpp)
target_compile_options(channel PRIVATE -O2)

add_library(runner SHARED)
add_folders(runner process ../../simulator/api/host_hooks AS_ONE EXCEPT main OPTIONS ${QUICK_O1} -fno-semantic-interposition -ftls-model=initial-exec)
# The runner cannot open files, so it loads all the libraries that an answer may need when it starts.
target_link_libraries(runner PRIVATE channel unsupported driver_errors Threads::Threads ${CMAKE_DL_LIBS} -Wl,--no-as-needed m)

add_executable(workbook-runner process/main.cpp)
target_compile_options(workbook-runner PRIVATE -O0)
target_link_libraries(workbook-runner PRIVATE runner)

get_property(wrappers GLOBAL PROPERTY simulator_host_wrappers)
set_property(GLOBAL PROPERTY workbook_runner_libraries ${wrappers} $<TARGET_FILE:runner>)
