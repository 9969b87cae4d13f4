# What is installed: a Python package that holds the students' files, their book and the built grader.
#
# ./workbook package makes this folder a project of its own, to install from a build that exists.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.25)
  project(CudaWorkbookPackage LANGUAGES NONE)
  add_custom_target(package_files)
else()
  set(WORKBOOK_BUILD "${PROJECT_BINARY_DIR}")
  add_executable(workbook-stage ../course/classroom/stage/main.cpp ../course/classroom/handout/handout.cpp)
  target_link_libraries(workbook-stage PRIVATE judge)
  target_compile_options(workbook-stage PRIVATE -O0)
  set_target_properties(workbook-stage PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  add_custom_target(package_programs)
  add_dependencies(package_programs workbook-stage workbook-programs checkup)
  if(TARGET lab_driver)
    add_dependencies(package_programs workbook-lab)
  endif()
  add_custom_target(package_files)
  add_dependencies(package_files package_programs ready)
endif()

install(DIRECTORY cuda_workbook DESTINATION . COMPONENT package FILES_MATCHING PATTERN "*.py")
install(CODE "set(build [==[${WORKBOOK_BUILD}]==])
              set(chapters ${WORKBOOK_CHAPTERS})
              set(relocate [==[${CMAKE_CURRENT_SOURCE_DIR}/relocate.py]==])"
        CODE [[set(files "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/cuda_workbook/files")
               execute_process(COMMAND "${build}/workbook-stage" "${files}" ${chapters} COMMAND_ERROR_IS_FATAL ANY)
               execute_process(COMMAND python3 "${relocate}" "${build}" "${files}" COMMAND_ERROR_IS_FATAL ANY)]]
        COMPONENT package)
