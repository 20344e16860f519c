# A whole program is linked against this client, which passes each CUDA call on to the runtime in Warploom.
# It must link with whichever compiler the user has, so it needs the C library and nothing else.
add_library(warploom-cudart STATIC channel.cpp driver.cpp entries.cpp heap.cpp)
target_include_directories(warploom-cudart SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_compile_options(warploom-cudart PRIVATE -fno-exceptions -fno-sanitize=all -g0 -Wno-deprecated-declarations)
set(client_folder ${PROJECT_BINARY_DIR}/lib/warploom)
set_target_properties(warploom-cudart PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF
                      ARCHIVE_OUTPUT_DIRECTORY ${client_folder})
file(COPY include DESTINATION ${client_folder})

# Only a build folder has this file. An installed copy leaves the choice to nvcc.
file(WRITE ${client_folder}/host_compiler ${CMAKE_CXX_COMPILER})

install(TARGETS warploom-cudart ARCHIVE DESTINATION lib/warploom)
install(DIRECTORY include DESTINATION lib/warploom)
