# `cmake --install` and CPack: a folder that works wherever it is put. docs/install.md describes it.

set(programs warploom warploom-window warploom-nvrtc)
# Otherwise CMake keeps room for the installed path with empty entries, each of which means the current folder.
set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/warploom" INSTALL_RPATH_USE_LINK_PATH ON
                                             BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ${programs} warploom-worker RUNTIME DESTINATION bin)
install(DIRECTORY assets scenarios shaders DESTINATION share/warploom PATTERN desktop EXCLUDE)
install(DIRECTORY build-web/page DESTINATION share/warploom OPTIONAL)  # if ./dev web has made it
install(FILES assets/desktop/warploom.desktop DESTINATION share/applications)
install(FILES assets/desktop/warploom.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES assets/desktop/warploom.xml DESTINATION share/mime/packages)
install(DIRECTORY docs DESTINATION share/doc/warploom)
file(GLOB readmes README*.md)
install(FILES LICENSE ${readmes} DESTINATION share/doc/warploom)
install(FILES ${TREE_SITTER_CUDA_DIR}/LICENSE DESTINATION share/doc/warploom/licences/tree-sitter-cuda)
install(DIRECTORY ${HTTPLIB_INCLUDE_DIR}/../share/licenses/httplib DESTINATION share/doc/warploom/licences OPTIONAL)
foreach(font Ubuntu-R Ubuntu-B SourceCodePro-Regular)
  install(FILES ${FONT_DIR}/${font}.ttf DESTINATION share/warploom/fonts OPTIONAL)
endforeach()

# ImGui's build links SDL2, which loads SDL3 as it starts, so no linker knows of that one.
find_library(SDL3_LIBRARY libSDL3.so.0)
install(CODE "set(programs ${programs})
              set(built \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\")
              set(loaded_late \"$<$<BOOL:${SDL3_LIBRARY}>:${SDL3_LIBRARY}>\")
              set(records \"${FONT_DIR}/../conda-meta\")
              set(CMAKE_OBJDUMP \"${CMAKE_OBJDUMP}\")
              set(CMAKE_STRIP \"${CMAKE_STRIP}\")")
install(SCRIPT .dev/bundle.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warploom-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
