# Other people's libraries.

find_package(Threads REQUIRED)
# Only the toolkit's headers are needed to build. Its libraries and the driver are loaded at run time.
find_path(CUDA_INCLUDE_DIR nvrtc.h HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include REQUIRED
          NO_CMAKE_FIND_ROOT_PATH)

add_library(xbyak INTERFACE)  # only a build for Linux uses it
if(CMAKE_CROSSCOMPILING)
  include(.dev/cross_libraries.cmake)
else()
  include(.dev/installed_libraries.cmake)
endif()

# The CUDA grammar comes as two C files, which are nearly all tables.
find_path(TREE_SITTER_CUDA_DIR src/parser.c HINTS ${PROJECT_SOURCE_DIR}/.env/grammar REQUIRED NO_CMAKE_FIND_ROOT_PATH)
add_library(tree_sitter STATIC ${TREE_SITTER_CUDA_DIR}/src/parser.c ${TREE_SITTER_CUDA_DIR}/src/scanner.c)
set_target_properties(tree_sitter PROPERTIES COMPILE_OPTIONS "-O0;-w" C_COMPILER_LAUNCHER "${CMAKE_CXX_COMPILER_LAUNCHER}")
target_include_directories(tree_sitter SYSTEM INTERFACE ${TREE_SITTER_INCLUDE_DIR})
target_link_libraries(tree_sitter INTERFACE ${TREE_SITTER_LIBRARY})

cmake_path(GET CUDA_INCLUDE_DIR PARENT_PATH cuda_root)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})

# CLI11 and toml++ are compiled anew by every file that includes them, unless one file holds their definitions.
function(warploom_compile_once name header_only definition text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libraries/${name}.cpp CONTENT "${text}")
  add_library(${name} STATIC ${PROJECT_BINARY_DIR}/libraries/${name}.cpp)
  target_link_libraries(${name} PUBLIC ${header_only})
  target_compile_definitions(${name} PUBLIC ${definition})
endfunction()

file(GLOB parts RELATIVE ${CLI11_PARTS_DIR} ${CLI11_PARTS_DIR}/CLI/impl/*_inl.hpp)
list(TRANSFORM parts REPLACE ".+" "#include <\\0>\n")
string(JOIN "" parts ${parts})
warploom_compile_once(command_line CLI11::CLI11 CLI11_COMPILE "${parts}")

# toml++ asserts, or with NDEBUG assumes, that a key follows a '['. Without either it reports the mistake.
warploom_compile_once(toml tomlplusplus::tomlplusplus TOML_HEADER_ONLY=0 "#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
")
