# Most of a file's compile time goes on other people's headers. These functions pay for them once.

function(warploom_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <set> <span> <string> <thread> <vector> <fmt/format.h> ${ARGN})
endfunction()

# CLI11 and toml++ are header-only unless they are told that one file holds their definitions.
function(warploom_compile_once target)
  find_path(CLI11_PARTS_DIR CLI/impl/App_inl.hpp REQUIRED)
  file(GLOB parts RELATIVE ${CLI11_PARTS_DIR} ${CLI11_PARTS_DIR}/CLI/impl/*_inl.hpp)
  list(TRANSFORM parts REPLACE ".+" "#include <\\0>\n")
  string(JOIN "" parts ${parts})
  set(source ${PROJECT_BINARY_DIR}/libraries.cpp)
  # toml++ asserts, or with NDEBUG assumes, that a key follows a '['. Without either it reports the mistake.
  file(CONFIGURE OUTPUT ${source} CONTENT "${parts}#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_IMPLEMENTATION
#include <toml++/toml.h>
")
  set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS -O1)
  target_sources(${target} PRIVATE ${source})
  target_compile_definitions(${target} PUBLIC CLI11_COMPILE TOML_HEADER_ONLY=0)
endfunction()
