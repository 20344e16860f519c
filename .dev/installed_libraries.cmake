# The libraries of a build for this machine, which are installed already.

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
find_path(CLI11_PARTS_DIR CLI/impl/App_inl.hpp REQUIRED)
# The C library has iconv, but where GNU's own header comes first on the path, its library is needed.
find_library(ICONV_LIBRARY iconv)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_path(UCHARDET_INCLUDE_DIR uchardet/uchardet.h REQUIRED)
find_library(UCHARDET_LIBRARY uchardet REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_path(CMARK_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_LIBRARY cmark-gfm REQUIRED)
find_path(TREE_SITTER_INCLUDE_DIR tree_sitter/api.h REQUIRED)
find_library(TREE_SITTER_LIBRARY NAMES libtree-sitter.a tree-sitter REQUIRED)

find_path(XBYAK_INCLUDE_DIR xbyak/xbyak.h REQUIRED)
target_include_directories(xbyak SYSTEM INTERFACE ${XBYAK_INCLUDE_DIR})

add_library(iconv_library INTERFACE)
target_link_libraries(iconv_library INTERFACE $<$<BOOL:${ICONV_LIBRARY}>:${ICONV_LIBRARY}>)

foreach(name xxhash uchardet zip cmark)
  string(TOUPPER ${name} prefix)
  add_library(${name} INTERFACE)
  target_include_directories(${name} SYSTEM INTERFACE ${${prefix}_INCLUDE_DIR})
  target_link_libraries(${name} INTERFACE ${${prefix}_LIBRARY})
endforeach()

# Of cuBLAS and cuRAND we need only the headers. A whole toolkit has them, and ./dev fetches them alone, with Eigen.
set(fetched_headers ${PROJECT_SOURCE_DIR}/.env/headers)
find_package(Eigen3 REQUIRED NO_MODULE HINTS ${fetched_headers})
find_path(LIBRARY_HEADERS_DIR curand_kernel.h HINTS ${CUDA_INCLUDE_DIR} ${fetched_headers}/targets/x86_64-linux/include
          REQUIRED)
add_library(library_headers INTERFACE)
target_include_directories(library_headers SYSTEM INTERFACE ${LIBRARY_HEADERS_DIR})

# A class connects all at once, and the library would have the system turn away all but five.
find_path(HTTPLIB_INCLUDE_DIR httplib.h HINTS ${PROJECT_SOURCE_DIR}/.env/http/include REQUIRED)
add_library(httplib INTERFACE)
target_include_directories(httplib SYSTEM INTERFACE ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(httplib INTERFACE CPPHTTPLIB_LISTEN_BACKLOG=1024)
