cmake_minimum_required(VERSION 3.25)
project(Warploom VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # with a space in the path, its lists would relink everything on every build
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_SANITIZED "-O1 -g1")
add_compile_options($<$<CONFIG:Release>:-O2> -Wall -Wextra -Wno-missing-field-initializers)

include(.dev/build_speed.cmake)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(libdeflate REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(zstd REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL)
find_package(glfw3 3.3 REQUIRED)
find_package(imgui REQUIRED)
find_package(PNG REQUIRED)
find_path(FONT_DIR Ubuntu-R.ttf PATH_SUFFIXES fonts)
# The C library has iconv, but where GNU's own header comes first on the path, its library is needed.
find_library(ICONV_LIBRARY iconv)
# Only the toolkit's headers are needed to build. Its libraries and the driver are loaded at run time.
find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Each layer sees the headers of those below it and no others: app uses gpu, and gpu uses sim.
function(warploom_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "" "FOLDERS")
  set(patterns ${folder}/*.cpp)
  foreach(part ${ARG_FOLDERS})
    list(APPEND patterns ${folder}/${part}/*.cpp)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "main\\.cpp$")
  add_library(${name} STATIC ${sources})

  string(REGEX MATCH "^[a-z]+" layer ${folder})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/layers/${layer})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${PROJECT_BINARY_DIR}/layers/${layer}/${layer} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${PROJECT_BINARY_DIR}/layers/${layer})
endfunction()

warploom_library(warploom_sim sim FOLDERS analysis core exec exec/instructions machine ptx tile timing trace)
target_include_directories(warploom_sim SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(warploom_sim PUBLIC fmt::fmt Threads::Threads libdeflate::libdeflate_shared ${XXHASH_LIBRARY})
# A GPU's integers wrap, and it fuses a multiply with an add only where the code says so.
target_compile_options(warploom_sim PRIVATE $<$<CONFIG:Release>:-O3> -fwrapv -ffp-contract=off -fno-math-errno)

warploom_library(warploom_gpu gpu FOLDERS compile device host probe)
cmake_path(GET CUDA_INCLUDE_DIR PARENT_PATH cuda_root)
set_source_files_properties(gpu/compile/toolkit.cpp PROPERTIES COMPILE_DEFINITIONS WARPLOOM_BUILD_TOOLKIT="${cuda_root}")
target_include_directories(warploom_gpu SYSTEM PUBLIC ${CUDA_INCLUDE_DIR})
target_link_libraries(warploom_gpu PUBLIC warploom_sim ${CMAKE_DL_LIBS})

add_executable(warploom-nvrtc gpu/compile/main.cpp)
target_link_libraries(warploom-nvrtc PRIVATE warploom_gpu)

# One file with no libraries of its own, so that it can be copied to the machine that has the GPU.
add_executable(warploom-worker gpu/device/worker/main.cpp gpu/device/worker/driver.cpp gpu/device/worker/memory.cpp
                               gpu/host/parcel.cpp sim/core/bytes.cpp)
target_include_directories(warploom-worker PRIVATE ${PROJECT_BINARY_DIR}/layers/gpu ${PROJECT_BINARY_DIR}/layers/sim)
target_include_directories(warploom-worker SYSTEM PRIVATE ${CUDA_INCLUDE_DIR})
target_link_libraries(warploom-worker PRIVATE fmt::fmt-header-only ${CMAKE_DL_LIBS})
target_link_options(warploom-worker PRIVATE -static-libstdc++ -static-libgcc)

warploom_library(warploom_app app FOLDERS cli lesson marking program scenario workspace)
target_link_libraries(warploom_app PUBLIC warploom_gpu PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json
                                          tomlplusplus::tomlplusplus zstd::libzstd_shared $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)
target_compile_options(warploom_app PRIVATE -fwrapv)
warploom_precompile(warploom_app)
warploom_compile_once(warploom_app)
set_source_files_properties(app/cli/command_line.cpp PROPERTIES COMPILE_DEFINITIONS WARPLOOM_VERSION="${PROJECT_VERSION}")

add_executable(warploom app/cli/main.cpp)
target_link_libraries(warploom PRIVATE warploom_app)

warploom_library(warploom_ui app/ui FOLDERS kit panels views)
target_link_libraries(warploom_ui PUBLIC warploom_app imgui::imgui PRIVATE glfw OpenGL::OpenGL PNG::PNG)
target_compile_definitions(warploom_ui PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_NONE)
warploom_precompile(warploom_ui <imgui.h>)
set_source_files_properties(app/ui/kit/theme.cpp PROPERTIES COMPILE_DEFINITIONS WARPLOOM_BUILD_FONTS="${FONT_DIR}")

add_executable(warploom-window app/ui/main.cpp)
target_link_libraries(warploom-window PRIVATE warploom_ui)

add_custom_target(programs DEPENDS warploom warploom-window warploom-nvrtc warploom-worker)

add_subdirectory(gpu/runtime)

# The build folder has the shape of an installed copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warploom)
foreach(folder assets scenarios shaders)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/warploom/${folder} SYMBOLIC)
endforeach()

include(.dev/package.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
