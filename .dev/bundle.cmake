# Runs at install time: copies the libraries that did not come with the system, and their licences.
cmake_policy(VERSION 3.25...4.3)

set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
list(TRANSFORM programs PREPEND "${built}/" OUTPUT_VARIABLE executables)

# The graphics driver and the X client libraries must be the machine's own, to match each other.
file(GET_RUNTIME_DEPENDENCIES
     EXECUTABLES ${executables} LIBRARIES ${loaded_late}
     RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX conflicting
     PRE_EXCLUDE_REGEXES "^lib(GL|GLX|GLdispatch|X11|xcb|c|m|dl|rt|pthread)\\.so" "^ld-linux"
     POST_EXCLUDE_REGEXES "^/(usr/)?lib")
foreach(name ${conflicting_FILENAMES})
  list(GET conflicting_${name} 0 first)
  list(APPEND libraries "${first}")
endforeach()
list(FILTER loaded_late EXCLUDE REGEX "^/(usr/)?lib")

foreach(library ${libraries} ${loaded_late})
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/warploom" RENAME "${name}" TYPE FILE)
  if(CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND "${CMAKE_STRIP}" --strip-debug "${root}/lib/warploom/${name}")
  endif()
endforeach()

# As built, they also look in the folders that those libraries came from.
foreach(program ${programs})
  file(RPATH_SET FILE "${root}/bin/${program}" NEW_RPATH "$ORIGIN/../lib/warploom")
endforeach()

foreach(package bzip2 cli11 cmark-gfm fmt font-ttf-source-code-pro font-ttf-ubuntu glfw imgui libdeflate libgcc libiconv
                libopengl libpng libstdcxx libtree-sitter libvulkan-loader libzip libzlib nlohmann_json openssl sdl2 sdl3
                tomlplusplus uchardet xbyak xxhash zstd)
  file(GLOB found "${records}/${package}-[0-9]*.json")
  foreach(record ${found})
    file(READ "${record}" json)
    # ./dev keeps a copy, since it deletes the package cache.
    set(texts "${records}/../licences/${package}")
    if(NOT EXISTS "${records}/../licences")
      string(JSON unpacked GET "${json}" extracted_package_dir)
      set(texts "${unpacked}/info/licenses")
    endif()
    string(JSON licence GET "${json}" license)
    set(folder "${CMAKE_INSTALL_PREFIX}/share/doc/warploom/licences")
    file(INSTALL "${texts}/" DESTINATION "${folder}/${package}" OPTIONAL)
    cmake_path(GET record STEM LAST_ONLY build)
    string(APPEND summary "${build}: ${licence}\n")
    file(WRITE "$ENV{DESTDIR}${folder}/README.txt" "Built by conda-forge, whose recipes name their sources.\n\n${summary}")
  endforeach()
endforeach()
