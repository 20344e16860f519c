# The libraries of a build for Windows or the browser, under the names that they have in installed_libraries.cmake.
# They are compiled here, from the sources that ./dev fetches. Their own CMake files would take longer to ask the
# compiler their questions than it takes to compile them.

set(tools ${PROJECT_SOURCE_DIR}/.env/tools)
set(fetched ${PROJECT_SOURCE_DIR}/.env/sources)
set(made ${PROJECT_BINARY_DIR}/libraries)

# Those that are all headers come from the installed ones, without their neighbours, which are Linux's.
file(MAKE_DIRECTORY ${made}/include/GL ${made}/include/uchardet)
foreach(name CLI fmt nlohmann toml++ xxhash.h GL/glcorearb.h KHR)
  file(CREATE_LINK ${tools}/include/${name} ${made}/include/${name} SYMBOLIC)
endforeach()
add_library(plain_headers INTERFACE)
target_include_directories(plain_headers SYSTEM INTERFACE ${made}/include)
foreach(name CLI11::CLI11 nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
  add_library(${name} ALIAS plain_headers)
endforeach()
set(CLI11_PARTS_DIR ${made}/include)
set(FONT_DIR ${tools}/fonts)

# warploom_library(NAME ...) compiles what FILES match, less what matches the regular expression EXCEPT.
#   HEADERS  the folders that its users need
#   OPTIONS  for the compiler. Few of these libraries are worth more than -O1
#   JOINED   its files can be compiled as one, but for those that match the regular expression APART
function(warploom_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "JOINED" "ALIAS;EXCEPT;APART" "FILES;HEADERS;OPTIONS;USES")
  file(GLOB files ${ARG_FILES})
  if(ARG_EXCEPT)
    list(FILTER files EXCLUDE REGEX "/(${ARG_EXCEPT})[^/]*$")
  endif()
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${files})
  target_include_directories(${name} SYSTEM PUBLIC ${ARG_HEADERS})
  target_compile_options(${name} PRIVATE -w -O1 ${ARG_OPTIONS})
  target_link_libraries(${name} PUBLIC plain_headers ${ARG_USES})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${ARG_JOINED} UNITY_BUILD_BATCH_SIZE 0)
  if(ARG_APART)
    list(FILTER files INCLUDE REGEX "/(${ARG_APART})[^/]*$")
    set_source_files_properties(${files} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  if(ARG_ALIAS)
    add_library(${ARG_ALIAS} ALIAS ${name})
  endif()
endfunction()

file(CONFIGURE OUTPUT ${made}/fmt.cpp CONTENT "#include <fmt/format-inl.h>
FMT_BEGIN_NAMESPACE
template auto locale_ref::get<std::locale>() const -> std::locale;
namespace detail {
template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template auto thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl(locale_ref) -> char;
}
FMT_END_NAMESPACE
")
warploom_library(fmt ALIAS fmt::fmt FILES ${made}/fmt.cpp)
add_library(fmt::fmt-header-only ALIAS fmt)

file(CONFIGURE OUTPUT ${made}/xxhash.c CONTENT "#define XXH_STATIC_LINKING_ONLY
#define XXH_IMPLEMENTATION
#include <xxhash.h>
")
warploom_library(xxhash FILES ${made}/xxhash.c OPTIONS -O2)

warploom_library(deflate ALIAS libdeflate::libdeflate_shared HEADERS ${fetched}/deflate OPTIONS -O2
                 FILES ${fetched}/deflate/lib/crc32.c ${fetched}/deflate/lib/x86/cpu_features.c)

set(from ${fetched}/zstd/lib)
warploom_library(zstd ALIAS zstd::libzstd_shared JOINED HEADERS ${from} EXCEPT zstdmt APART xxhash
                 FILES ${from}/common/*.c ${from}/compress/*.c ${from}/decompress/*.c
                 OPTIONS -DZSTD_DISABLE_ASM -DZSTD_NO_INLINE -DDYNAMIC_BMI2=0 -DZSTD_TRACE=0)

warploom_library(zlib FILES ${fetched}/zlib/*.c EXCEPT "gz|infback|uncompr|compress" HEADERS ${fetched}/zlib)

configure_file(${fetched}/png/scripts/pnglibconf.h.prebuilt ${made}/png/pnglibconf.h COPYONLY)
warploom_library(png ALIAS PNG::PNG JOINED FILES ${fetched}/png/png*.c EXCEPT pngtest HEADERS ${fetched}/png ${made}/png
                 USES zlib)

# libzip is only asked to read archives that are in memory. Its table of errors is made from the comments in zip.h.
block()
  set(from ${fetched}/zip)
  set(ZIP_STATIC ON)
  set(ZIP_NULLABLE_DEFINES "#define _Nullable\n#define _Nonnull")
  set(LIBZIP_TYPES_INCLUDE "#include <inttypes.h>")
  foreach(bits 8 16 32 64)
    set(ZIP_INT${bits}_T int${bits}_t)
    set(ZIP_UINT${bits}_T uint${bits}_t)
  endforeach()
  foreach(name FILENO FSEEKO FTELLO SNPRINTF STDBOOL_H STRCASECMP STRDUP STRINGS_H UNISTD_H)
    set(HAVE_${name} ON)
  endforeach()
  set(SIZEOF_OFF_T 8)
  set(SIZEOF_SIZE_T ${CMAKE_SIZEOF_VOID_P})
  configure_file(${from}/cmake-zipconf.h.in ${made}/zip/zipconf.h)
  configure_file(${from}/cmake-config.h.in ${made}/zip/private/config.h)
  file(STRINGS ${from}/lib/zip.h errors REGEX "^#define ZIP_ER_")
  list(TRANSFORM errors REPLACE ".*/\\* . (.*) \\*/" "\"\\1\"," OUTPUT_VARIABLE words)
  list(TRANSFORM errors REPLACE ".*/\\* (.) .*" "\\1," OUTPUT_VARIABLE kinds)
  string(JOIN "" table "enum { N, S, Z };\nconst int _zip_err_type[] = {" ${kinds} "};\nconst char* const _zip_err_str[] = {"
         ${words} "};\nconst int _zip_nerr_str = sizeof _zip_err_type / sizeof(int);\n")
  file(CONFIGURE OUTPUT ${made}/zip/errors.c CONTENT "${table}")
  if(WIN32)
    set(other_system "zip_mkstempm|zip_random_unix|zip_source_file_(stdio_named|win32_ansi)")
  else()
    set(other_system "zip_random_win32|zip_source_file_win32")
  endif()
  warploom_library(zip JOINED FILES ${from}/lib/*.c ${made}/zip/errors.c HEADERS ${from}/lib ${made}/zip USES zlib
                   EXCEPT "zip_algorithm_[bx]|zip_crypto|zip_(source_)?winzip|zip_random_uwp|${other_system}"
                   APART "errors|zip_random|zip_source_(buffer|file|pkware_encode)"
                   OPTIONS -I${made}/zip/private -D_FILE_OFFSET_BITS=64 -Wno-incompatible-pointer-types)
endblock()

block()
  set(HAVE_STDBOOL_H ON)
  configure_file(${fetched}/cmark/src/config.h.in ${made}/cmark/private/config.h)
  file(COPY ${tools}/include/cmark-gfm_version.h DESTINATION ${made}/cmark)
  file(CONFIGURE OUTPUT ${made}/cmark/cmark-gfm_export.h CONTENT "#define CMARK_GFM_EXPORT\n")
  file(CREATE_LINK ${fetched}/cmark/src/cmark-gfm.h ${made}/cmark/cmark-gfm.h SYMBOLIC)
  warploom_library(cmark FILES ${fetched}/cmark/src/*.c EXCEPT "main|man|latex|xml" HEADERS ${made}/cmark
                   OPTIONS -I${made}/cmark/private)
endblock()

set(from ${fetched}/uchardet/src)
file(CREATE_LINK ${from}/uchardet.h ${made}/include/uchardet/uchardet.h SYMBOLIC)
warploom_library(uchardet FILES ${from}/*.cpp ${from}/LangModels/*.cpp OPTIONS -DBUILDING_UCHARDET)

set(from ${fetched}/tree-sitter/tree_sitter/core/lib)
warploom_library(tree_sitter_core FILES ${from}/src/lib.c OPTIONS -I${from}/include -I${from}/src)
set(TREE_SITTER_INCLUDE_DIR ${from}/include)
set(TREE_SITTER_LIBRARY tree_sitter_core)

# Emscripten brings OpenGL and iconv with it, and a page needs no GLFW.
add_library(iconv_library INTERFACE)
add_library(opengl INTERFACE)
add_library(OpenGL::OpenGL ALIAS opengl)
if(WIN32)
  target_link_libraries(opengl INTERFACE plain_headers opengl32)
  warploom_library(glfw JOINED FILES ${fetched}/glfw/src/*.c EXCEPT "cocoa|glx|linux|null|posix|wl_|x11|xkb"
                   APART "egl|osmesa|wgl"
                   HEADERS ${fetched}/glfw/include OPTIONS -D_GLFW_WIN32 USES gdi32)
else()
  add_library(glfw INTERFACE)
  target_compile_options(xxhash PRIVATE -mno-simd128)  # its vector code is for Arm, by way of a translation
endif()

set(from ${fetched}/imgui/src/c/imgui)
warploom_library(imgui ALIAS imgui::imgui HEADERS ${from} ${from}/backends ${from}/misc/cpp USES glfw opengl
                 JOINED EXCEPT imgui_demo APART imgui_impl
                 FILES ${from}/*.cpp ${from}/backends/imgui_impl_opengl3.cpp ${from}/misc/cpp/imgui_stdlib.cpp
                 OPTIONS -DIMGUI_DISABLE_DEMO_WINDOWS -DIMGUI_DISABLE_DEBUG_TOOLS)
if(WIN32)
  target_sources(imgui PRIVATE ${from}/backends/imgui_impl_glfw.cpp)
else()
  target_compile_definitions(imgui PRIVATE IMGUI_IMPL_OPENGL_ES3)
endif()
