# Other people's libraries.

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
find_path(UCHARDET_INCLUDE_DIR uchardet/uchardet.h REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_path(CMARK_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)

add_library(iconv_library INTERFACE)
target_link_libraries(iconv_library INTERFACE $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)

foreach(name xxhash uchardet zip cmark)
  string(TOUPPER ${name} prefix)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${${prefix}_INCLUDE_DIR})
  target_link_libraries(${name} INTERFACE ${${prefix}_LIBRARY})
endforeach()

# The CUDA grammar comes as two C files, which are nearly all tables.
find_path(TREE_SITTER_INCLUDE_DIR tree_sitter/api.h REQUIRED)
find_library(TREE_SITTER_LIBRARY NAMES libtree-sitter.a tree-sitter REQUIRED)
find_path(TREE_SITTER_CUDA_DIR src/parser.c HINTS ${PROJECT_SOURCE_DIR}/.env/grammar REQUIRED)
add_library(tree_sitter STATIC ${TREE_SITTER_CUDA_DIR}/src/parser.c ${TREE_SITTER_CUDA_DIR}/src/scanner.c)
set_target_properties(tree_sitter PROPERTIES COMPILE_OPTIONS "-O0;-w" C_COMPILER_LAUNCHER "${CMAKE_CXX_COMPILER_LAUNCHER}")
target_include_directories(tree_sitter SYSTEM INTERFACE ${TREE_SITTER_INCLUDE_DIR})
target_link_libraries(tree_sitter INTERFACE ${TREE_SITTER_LIBRARY})

cmake_path(GET CUDA_INCLUDE_DIR PARENT_PATH cuda_root)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUDA_INCLUDE_DIR})

# Of cuBLAS and cuRAND we need only the headers. A whole toolkit has them, and ./dev fetches them alone, with Eigen.
set(fetched_headers ${PROJECT_SOURCE_DIR}/.env/headers)
find_package(Eigen3 REQUIRED NO_MODULE HINTS ${fetched_headers})
find_path(LIBRARY_HEADERS_DIR curand_kernel.h HINTS ${CUDA_INCLUDE_DIR} ${fetched_headers}/targets/x86_64-linux/include
          REQUIRED)
add_library(library_headers INTERFACE)
target_include_directories(library_headers SYSTEM INTERFACE ${LIBRARY_HEADERS_DIR})

# CLI11 and toml++ are compiled anew by every file that includes them, unless one file holds their definitions.
function(warploom_compile_once name header_only definition text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libraries/${name}.cpp CONTENT "${text}")
  add_library(${name} STATIC ${PROJECT_BINARY_DIR}/libraries/${name}.cpp)
  target_link_libraries(${name} PUBLIC ${header_only})
  target_compile_definitions(${name} PUBLIC ${definition})
endfunction()

find_path(CLI11_PARTS_DIR CLI/impl/App_inl.hpp REQUIRED)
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
