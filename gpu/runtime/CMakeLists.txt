# Whole programs. A program is linked against the client, which passes each CUDA call on to the runtime in Warploom.
file(GLOB sources CONFIGURE_DEPENDS *.cpp calls/*.cpp)
add_library(warploom_runtime STATIC ${sources})
target_link_libraries(warploom_runtime PUBLIC warploom_gpu)
target_precompile_headers(warploom_runtime PRIVATE <algorithm> <chrono> <deque> <filesystem> <functional> <map> <set>
                          <fmt/format.h>)
target_link_libraries(warploom_app PUBLIC warploom_runtime)

# The client must link with whichever compiler the user has, so it needs the C library and nothing else.
add_library(warploom-cudart STATIC client/channel.cpp client/entries.cpp client/heap.cpp)
target_include_directories(warploom-cudart PRIVATE ${PROJECT_BINARY_DIR}/layers/gpu)
target_include_directories(warploom-cudart SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_compile_options(warploom-cudart PRIVATE -fno-exceptions -fno-sanitize=all -g0 -Wno-deprecated-declarations)
set(client_folder ${PROJECT_BINARY_DIR}/lib/warploom)
set_target_properties(warploom-cudart PROPERTIES POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${client_folder})
add_dependencies(warploom_runtime warploom-cudart)
file(COPY client/include DESTINATION ${client_folder})

# Only a build folder has this file. An installed copy leaves the choice to nvcc.
file(WRITE ${client_folder}/host_compiler ${CMAKE_CXX_COMPILER})

install(TARGETS warploom-cudart ARCHIVE DESTINATION lib/warploom)
install(DIRECTORY client/include DESTINATION lib/warploom)
