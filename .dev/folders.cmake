# Makes a library of each folder, and holds the folders to their order.

# Most of a file's compile time goes on other people's headers. So the standard ones are compiled once, and a
# folder's files are compiled several to a unit. Two files of a folder cannot have private things of one name.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 14)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)

set(WARPLOOM_SYSTEM posix CACHE STRING "Which files of sim/os to build: NAME_posix.cpp, NAME_windows.cpp or NAME_web.cpp")
set(other_systems posix windows web)
list(REMOVE_ITEM other_systems ${WARPLOOM_SYSTEM})
list(JOIN other_systems | other_systems)

# A compiler takes precompiled headers only at the level of optimisation that made them.
set(fast $<$<CONFIG:Release>:$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,-O2,-O3>>)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libraries/standard.cpp CONTENT "")
foreach(target standard_headers fast_headers)
  add_library(${target} OBJECT ${PROJECT_BINARY_DIR}/libraries/standard.cpp)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <atomic> <chrono> <cmath> <deque> <filesystem> <functional> <map> <memory> <mutex> <numeric>
    <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
  if(EMSCRIPTEN)
    target_precompile_headers(${target} PRIVATE .dev/web/from_chars.h)
  endif()
endforeach()
target_compile_options(fast_headers PRIVATE ${fast})

# warploom_folder(sim/exec ...) makes the target sim_exec.
#   FAST       its speed matters more than the time that it takes to compile
#   WITH       folders inside it that are part of it
#   APART      the same, where each file is compiled alone
#   USES       libraries that it is the first to need. No earlier folder may include their headers
#   LINUX_BUT  it serves whole programs, which need Linux. Elsewhere only the files named here are built
#   LEAF       later folders link it only if they name it
#   FRONT_END  no other folder may use it
function(warploom_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "FAST;LEAF;FRONT_END" "" "WITH;APART;USES;LINUX_BUT")
  string(REPLACE / _ target ${folder})
  list(TRANSFORM ARG_WITH REPLACE ".+" "${folder}/\\0/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${ARG_WITH})
  if(ARG_APART)
    file(GLOB apart CONFIGURE_DEPENDS ${folder}/${ARG_APART}/*.cpp)
    set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    list(APPEND sources ${apart})
  endif()
  if(ARG_LINUX_BUT AND NOT WARPLOOM_SYSTEM STREQUAL posix)
    list(JOIN ARG_LINUX_BUT | kept)
    list(FILTER sources INCLUDE REGEX "/${folder}/(${kept})\\.cpp$")
  endif()
  list(FILTER sources EXCLUDE REGEX "(/main|_(${other_systems}))\\.cpp$")
  # NAME_windows.cpp or NAME_web.cpp takes the place of a plain NAME.cpp.
  set(replaced ${sources})
  list(FILTER replaced INCLUDE REGEX "_(windows|web)\\.cpp$")
  list(TRANSFORM replaced REPLACE "_(windows|web)\\.cpp$" .cpp)
  list(REMOVE_ITEM sources ${replaced} "")
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/(${not_for_the_web})\\.cpp$")
  endif()
  if(sources)
    add_library(${target} STATIC ${sources})
    target_link_libraries(${target} PUBLIC ${library_below} ${ARG_USES})
    if(ARG_FAST)
      target_precompile_headers(${target} REUSE_FROM fast_headers)
      target_compile_options(${target} PRIVATE ${fast})
    else()
      target_precompile_headers(${target} REUSE_FROM standard_headers)
    endif()
  else()
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${library_below} ${ARG_USES})
  endif()

  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cpp)
  set(usable ${usable_below} ${ARG_USES})
  list(JOIN folders_below , below)
  list(JOIN usable , uses)
  set(checked ${PROJECT_BINARY_DIR}/${target}.checked)
  add_custom_command(OUTPUT ${checked} DEPENDS ${files} .dev/layers.cmake VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DBELOW=${below} -DUSES=${uses} -P .dev/layers.cmake
                     COMMAND ${CMAKE_COMMAND} -E touch ${checked}
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Checking what ${folder} includes")
  add_custom_target(${target}_includes DEPENDS ${checked})
  if(NOT CMAKE_CROSSCOMPILING)  # the check reads every system's files
    add_dependencies(${target} ${target}_includes)
  endif()

  if(NOT ARG_FRONT_END)
    set(folders_below ${folders_below} ${folder} PARENT_SCOPE)
  endif()
  if(NOT ARG_FRONT_END AND NOT ARG_LEAF)
    set(library_below ${target} PARENT_SCOPE)
    set(usable_below ${usable} PARENT_SCOPE)
  endif()
endfunction()

# A program whose main.cpp is in one of the folders.
function(warploom_program name folder)
  string(REPLACE / _ library ${folder})
  add_executable(${name} ${folder}/main.cpp)
  target_link_libraries(${name} PRIVATE ${library})
  target_precompile_headers(${name} REUSE_FROM standard_headers)
endfunction()

# Builds the words of assets/languages/CODE into a folder's library.
function(warploom_catalogue folder code name)
  string(REPLACE / _ target ${folder})
  set(words ${PROJECT_SOURCE_DIR}/assets/languages/${code})
  set(source ${PROJECT_BINARY_DIR}/libraries/${name}.cpp)
  file(GLOB files CONFIGURE_DEPENDS ${words}/*.toml)
  add_custom_command(OUTPUT ${source} DEPENDS ${files} .dev/catalogue.cmake VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DFOLDER=${words} -DNAME=${name} -DOUTPUT=${source}
                             -P ${PROJECT_SOURCE_DIR}/.dev/catalogue.cmake)
  add_library(${name} OBJECT ${source})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()
