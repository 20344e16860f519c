# The zip: a folder that works wherever it is unpacked. docs/windows.md describes it.

set(programs warploom warploom-window warploom-nvrtc warploom-worker)
foreach(program ${programs})
  target_link_libraries(${program} PRIVATE manifest)
endforeach()

# For the tests, and not in the zip.
add_library(mock-driver SHARED tests/gpu/mock/driver.cpp)
set_target_properties(mock-driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
target_link_libraries(mock-driver PRIVATE cuda_headers)
add_dependencies(programs mock-driver)

install(TARGETS ${programs} RUNTIME DESTINATION bin)
install(DIRECTORY assets scenarios shaders DESTINATION share/warploom PATTERN desktop EXCLUDE)
foreach(font Ubuntu-R Ubuntu-B SourceCodePro-Regular)
  install(FILES ${FONT_DIR}/${font}.ttf DESTINATION share/warploom/fonts)
endforeach()
file(GLOB readmes README*.md)
install(FILES LICENSE ${readmes} DESTINATION .)
install(DIRECTORY docs DESTINATION .)

# Of all that is linked into the programs, and of the fonts.
foreach(text cmark/COPYING deflate/COPYING glfw/LICENSE.md imgui/src/c/imgui/LICENSE.txt png/LICENSE tree-sitter/LICENSE
             uchardet/COPYING zip/LICENSE zlib/LICENSE zstd/LICENSE)
  string(REGEX MATCH "^[^/]+" library ${text})
  install(FILES ${fetched}/${text} DESTINATION licences/${library})
endforeach()
install(FILES ${TREE_SITTER_CUDA_DIR}/LICENSE DESTINATION licences/tree-sitter-cuda)
foreach(package cli11 fmt font-ttf-source-code-pro font-ttf-ubuntu nlohmann_json tomlplusplus xxhash)
  install(DIRECTORY ${tools}/licences/${package} DESTINATION licences)
endforeach()
set(mingw ${PROJECT_SOURCE_DIR}/.env/mingw)
install(DIRECTORY ${mingw}/share/licenses/libstdc++ ${mingw}/licences/mingw-w64-ucrt-x86_64-crt-git
                  ${mingw}/licences/mingw-w64-ucrt-x86_64-winpthreads-git DESTINATION licences)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME warploom-${PROJECT_VERSION}-windows-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
