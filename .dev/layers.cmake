# Run by the build for each folder: refuses an include that runs upward, a library's header below the folder that is
# the first to need it, the operating system's headers outside sim/os's sources, and any look at the surroundings from
# the engine. FOLDER is the one to check, BELOW the folders and USES the libraries that it may use,
# with commas between.
cmake_policy(VERSION 3.25...4.3)

# Libraries are installed side by side, so no include path could hide one and show another.
set(libraries
    "fmt::fmt=fmt/"
    "tree_sitter=tree_sitter/"
    "libdeflate::libdeflate_shared=libdeflate\\.h"
    "xxhash=xxhash\\.h"
    "xbyak=xbyak/"
    "cuda_headers=(cuda|cupti|nv|crt/|(builtin|device|driver|library|surface|texture|vector)_)"
    "library_headers=(cublas|curand)"
    "Eigen3::Eigen=Eigen/"
    "iconv_library=iconv\\.h"
    "uchardet=uchardet/"
    "zip=zip\\.h"
    "toml=toml\\+\\+/"
    "nlohmann_json::nlohmann_json=nlohmann/"
    "zstd::libzstd_shared=zstd\\.h"
    "cmark=cmark-gfm\\.h"
    "command_line=CLI/"
    "httplib=httplib\\.h"
    "imgui::imgui=imgui"
    "glfw=GLFW/"
    "OpenGL::OpenGL=GL(ES3)?/"
    "PNG::PNG=png\\.h")

# This is linked into a user's program, and not into Warploom. It may use the C library alone, and so not sim/os.
set(client "^app/native/client/(.*\\.cpp|older/.*)$")

# Sets `objection` if the file may not include the header.
function(judge file header)
  if(header MATCHES "\\.\\./")
    set(objection "name it from the top folder" PARENT_SCOPE)
    return()
  endif()
  foreach(row ${libraries})
    string(REPLACE = ";" row "${row}")
    list(POP_FRONT row library pattern)
    if(header MATCHES "^${pattern}")
      if(NOT library IN_LIST USES)
        set(objection "${library} is not among what ${FOLDER} uses in CMakeLists.txt" PARENT_SCOPE)
      endif()
      return()
    endif()
  endforeach()
  if(header STREQUAL "sim/os/surroundings.h" AND FOLDER MATCHES "^(sim/|gpu/|app/(scenario|run)$)" AND NOT FOLDER STREQUAL "sim/os")
    set(objection "the engine is told where things are, and looks nothing up" PARENT_SCOPE)
  elseif(header MATCHES "^((sim|gpu|app)/[^/]+)/")
    if(NOT CMAKE_MATCH_1 STREQUAL FOLDER AND NOT CMAKE_MATCH_1 IN_LIST BELOW)
      set(objection "${CMAKE_MATCH_1} is not below ${FOLDER} in CMakeLists.txt" PARENT_SCOPE)
    endif()
  elseif(NOT header MATCHES "^([a-z_]+|cxxabi\\.h)$" AND NOT file MATCHES "^sim/os/.*\\.cpp$" AND NOT file MATCHES "${client}")
    set(objection "only sim/os knows the operating system, and only in its .cpp files" PARENT_SCOPE)
  endif()
endfunction()

string(REPLACE , ";" BELOW "${BELOW}")
string(REPLACE , ";" USES "${USES}")
file(GLOB_RECURSE files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${FOLDER}/*.h ${FOLDER}/*.cpp)
foreach(file ${files})
  file(STRINGS ${file} lines REGEX "^[ \t]*#[ \t]*include")
  foreach(line ${lines})
    if(line MATCHES "[\"<]([^\">]+)[\">]")
      set(header ${CMAKE_MATCH_1})
      set(objection "")
      judge(${file} ${header})
      if(objection)
        message(SEND_ERROR "${file} may not include ${header}: ${objection}")
      endif()
    endif()
  endforeach()
endforeach()
