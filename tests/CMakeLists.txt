find_package(Catch2 3 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS app/*.cpp gpu/*.cpp sim/*.cpp support/*.cpp ui/*.cpp)
add_executable(warploom-tests ${sources} fuzz/targets.cpp)
target_compile_options(warploom-tests PRIVATE -O0)
target_precompile_headers(warploom-tests PRIVATE support/support.h)
target_compile_definitions(warploom-tests PRIVATE WARPLOOM_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(warploom-tests PRIVATE app_cli app_ui Catch2::Catch2WithMain)
add_dependencies(warploom-tests programs)

# Stands in for NVIDIA's driver, for a worker that has this folder on its library path.
add_library(mock-driver SHARED gpu/mock/driver.cpp)
set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock)
target_link_libraries(mock-driver PRIVATE cuda_headers)
add_dependencies(warploom-tests mock-driver)

catch_discover_tests(warploom-tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT WARPLOOM_CACHE=${PROJECT_BINARY_DIR}/cache)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitized")  # a package has no sanitizer's library
  add_test(NAME "An installed copy works after a move, from an empty home"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${cuda_root})
endif()
add_test(NAME "The build refuses includes that break the layers"
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh ${CMAKE_COMMAND})
find_package(Python3 3.11 REQUIRED)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitized")  # a sanitizer needs more memory and files than the server allows
  foreach(part Serving Access Confinement Limits)
    add_test(NAME "The server: ${part}" COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/serve/serve_test.py
                                                ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} ${part})
    set_tests_properties("The server: ${part}" PROPERTIES
                         ENVIRONMENT "WARPLOOM_CACHE=${PROJECT_BINARY_DIR}/cache;WARPLOOM_CUDA=${cuda_root}")
  endforeach()
endif()

# nvcc builds this one while the tests run. The target is there so that clang-tidy knows its flags.
add_library(warploom-several OBJECT EXCLUDE_FROM_ALL programs/several/main.cpp)
target_include_directories(warploom-several PRIVATE programs/several/include)
target_compile_definitions(warploom-several PRIVATE POWER=3)

add_executable(warploom-native bench/native.cpp)
target_compile_options(warploom-native PRIVATE -O3)

add_executable(warploom-window-bench EXCLUDE_FROM_ALL bench/window.cpp)
target_link_libraries(warploom-window-bench PRIVATE app_ui)

add_executable(warploom-debugger-bench EXCLUDE_FROM_ALL bench/debugger.cpp)
target_link_libraries(warploom-debugger-bench PRIVATE app_session)
target_compile_definitions(warploom-debugger-bench PRIVATE WARPLOOM_LESSONS="${PROJECT_SOURCE_DIR}/scenarios")

# This links only with the `fuzz` preset.
add_executable(warploom-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp)
target_link_libraries(warploom-fuzz PRIVATE app_cli ${LIBFUZZER})
target_compile_definitions(warploom-fuzz PRIVATE WARPLOOM_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(warploom-fuzz warploom-nvrtc)
