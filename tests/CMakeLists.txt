find_package(Catch2 3 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS app/*.cpp gpu/*.cpp sim/*.cpp support/*.cpp ui/*.cpp)
add_executable(warploom-tests ${sources} fuzz/targets.cpp)
target_include_directories(warploom-tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(warploom-tests PRIVATE -O0)
warploom_precompile(warploom-tests <catch2/catch_test_macros.hpp> <catch2/generators/catch_generators.hpp>
                    <catch2/matchers/catch_matchers_string.hpp> <nlohmann/json.hpp>)
set_source_files_properties(support/support.cpp fuzz/targets.cpp PROPERTIES COMPILE_DEFINITIONS WARPLOOM_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(warploom-tests PRIVATE warploom_ui nlohmann_json::nlohmann_json zstd::libzstd_shared Catch2::Catch2WithMain)
add_dependencies(warploom-tests programs)
catch_discover_tests(warploom-tests DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT WARPLOOM_CACHE=${PROJECT_BINARY_DIR}/cache)
if(NOT CMAKE_BUILD_TYPE STREQUAL "Sanitized")  # a package has no sanitizer's library
  add_test(NAME "An installed copy works after a move, from an empty home"
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${cuda_root})
endif()

# nvcc builds this one while the tests run. The target is there so that clang-tidy knows its flags.
add_library(warploom-several OBJECT EXCLUDE_FROM_ALL programs/several/main.cpp)
target_include_directories(warploom-several PRIVATE programs/several/include)
target_compile_definitions(warploom-several PRIVATE POWER=3)

add_executable(warploom-native bench/native.cpp)
target_compile_options(warploom-native PRIVATE -O3)

add_executable(warploom-window-bench EXCLUDE_FROM_ALL bench/window.cpp)
target_link_libraries(warploom-window-bench PRIVATE warploom_ui)

# This links only with the `fuzz` preset.
add_executable(warploom-fuzz EXCLUDE_FROM_ALL fuzz/main.cpp fuzz/targets.cpp)
target_include_directories(warploom-fuzz PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(warploom-fuzz PRIVATE warploom_app zstd::libzstd_shared ${LIBFUZZER})
add_dependencies(warploom-fuzz warploom-nvrtc)
