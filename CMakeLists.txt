cmake_minimum_required(VERSION 3.25)
project(Warploom VERSION 0.1.0 LANGUAGES CXX C)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # with a space in the path, its lists would relink everything on every build
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_SANITIZED "-O1 -g1")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")  # folders marked FAST get more
# A GPU's integers wrap, and it fuses a multiply with an add only where the code says so.
add_compile_options(-fwrapv -ffp-contract=off -fno-math-errno -Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

if(EMSCRIPTEN)
  include(.dev/web/settings.cmake)
endif()
include(.dev/libraries.cmake)
if(WIN32)
  include(.dev/windows/settings.cmake)
endif()
include(.dev/folders.cmake)

# From the bottom up. Each folder is a library, and may include only those that are named before it.
warploom_folder(sim/core FAST USES fmt::fmt Threads::Threads)
warploom_folder(sim/os USES ${CMAKE_DL_LIBS} iconv_library)
warploom_folder(sim/source USES tree_sitter)
warploom_folder(sim/ptx)
warploom_folder(sim/sass)
warploom_folder(sim/kernel)
warploom_folder(sim/device FAST USES libdeflate::libdeflate_shared)
warploom_folder(sim/trace FAST)
warploom_folder(sim/costs FAST)
warploom_folder(sim/exec FAST WITH compiled APART instructions USES xxhash xbyak)
target_compile_options(sim_exec PRIVATE -fno-trapping-math)  # or no lane loop with a choice in it gets vector code
set_source_files_properties(sim/exec/compiled/machine_code.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
warploom_folder(sim/tile FAST)
warploom_folder(sim/checks FAST)
warploom_folder(sim/timing FAST)
warploom_folder(sim/analysis FAST WITH advice)
warploom_folder(sim/launch)

warploom_folder(gpu/compile USES cuda_headers)
warploom_folder(gpu/worker)
warploom_folder(gpu/probe)
warploom_folder(gpu/measure)

warploom_folder(app/text USES uchardet)
warploom_folder(app/scenario FAST WITH data generators USES toml zip PNG::PNG)
warploom_folder(app/run)
warploom_folder(app/debug)
# The engine ends here. It looks nothing up about the machine: the folders that follow do, and pass it in.
warploom_folder(app/installed)
warploom_folder(app/guess)
warploom_folder(app/files USES nlohmann_json::nlohmann_json zstd::libzstd_shared)
if(WARPLOOM_SYSTEM STREQUAL posix)
  warploom_folder(app/libraries FAST USES Eigen3::Eigen library_headers)
endif()
warploom_folder(app/cuda WITH calls checks driver_calls graphs library_calls LINUX_BUT arguments)
warploom_folder(app/native LINUX_BUT nvcc_flags refusals_${WARPLOOM_SYSTEM})
warploom_folder(app/program)
warploom_folder(app/course USES cmark)
warploom_folder(app/marking)
warploom_folder(app/session)
warploom_folder(app/site)
if(NOT EMSCRIPTEN)
  warploom_folder(app/terminal USES command_line)
endif()
if(WARPLOOM_SYSTEM STREQUAL posix)
  warploom_folder(app/serve LEAF USES httplib)
  set(server app_serve)
endif()
# `warploom` itself must run on a server with no OpenGL, so nothing but the window links what draws.
warploom_folder(app/ui LEAF WITH kit panels views debugger USES imgui::imgui glfw OpenGL::OpenGL)

warploom_catalogue(sim/core en english)
warploom_catalogue(app/text zh chinese)

target_compile_definitions(app_ui PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_NONE)
target_compile_definitions(app_installed PRIVATE WARPLOOM_BUILD_TOOLKIT="${cuda_root}" WARPLOOM_BUILD_FONTS="${FONT_DIR}")

if(EMSCRIPTEN)
  include(.dev/web/programs.cmake)
  return()
endif()

warploom_folder(app/cli FRONT_END USES ${server})
warploom_folder(app/desktop FRONT_END USES app_ui)
target_compile_definitions(app_cli PRIVATE WARPLOOM_VERSION="${PROJECT_VERSION}")

warploom_program(warploom app/cli)
warploom_program(warploom-window app/desktop)
warploom_program(warploom-nvrtc gpu/compile)

# One file with no libraries of its own, so that it can be copied to the machine that has the GPU.
file(GLOB sources CONFIGURE_DEPENDS gpu/worker/program/*.cpp)
add_executable(warploom-worker ${sources} sim/os/packed_message.cpp sim/os/parcel.cpp sim/core/bytes.cpp
                               sim/core/catalogue.cpp sim/core/error.cpp sim/core/message.cpp $<TARGET_OBJECTS:english>)
target_link_libraries(warploom-worker PRIVATE cuda_headers fmt::fmt-header-only Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warploom-worker PRIVATE -static-libstdc++ -static-libgcc)
target_sources(warploom-worker PRIVATE sim/os/library_${WARPLOOM_SYSTEM}.cpp sim/os/parent_link_${WARPLOOM_SYSTEM}.cpp
                                       $<$<BOOL:${WIN32}>:sim/os/win32_windows.cpp$<SEMICOLON>sim/core/text.cpp>)

add_custom_target(programs DEPENDS warploom warploom-window warploom-nvrtc warploom-worker)

if(WARPLOOM_SYSTEM STREQUAL posix)
  add_subdirectory(app/native/client)
  add_dependencies(programs warploom-cudart warploom-driver warploom-watch)
endif()

# The build folder has the shape of an installed copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/warploom)
foreach(folder assets scenarios shaders)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/warploom/${folder} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/build-web/page ${PROJECT_BINARY_DIR}/share/warploom/page SYMBOLIC)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/web ${PROJECT_BINARY_DIR}/share/warploom/web SYMBOLIC)

if(WIN32)
  include(.dev/windows/package.cmake)
else()
  include(.dev/package.cmake)
endif()

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
