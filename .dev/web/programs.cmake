# The page, left in page/ with all that must be served beside a site's bundles; and the engine alone, for node.

warploom_folder(app/web FRONT_END USES app_ui)

function(warploom_web_program name source library)
  add_executable(${name} ${source})
  target_precompile_headers(${name} REUSE_FROM standard_headers)
  target_link_libraries(${name} PRIVATE ${library})
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE scripts)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${scripts}")
  list(TRANSFORM scripts PREPEND --js-library=)
  # Above -O1, the whole program would be optimised again, which is slow.
  target_link_options(${name} PRIVATE ${scripts} -O1 -g0 -Wl,--strip-all,--compress-relocations -fwasm-exceptions -sASSERTIONS=0
                                      -sSTACK_SIZE=4MB -sINITIAL_HEAP=64MB -sALLOW_MEMORY_GROWTH)
endfunction()

warploom_web_program(warploom app/web/main.cpp app_web sim/os/browser.js app/ui/window_web.js app/web/page.js)
target_link_options(warploom PRIVATE -sENVIRONMENT=web -sMODULARIZE -sEXPORT_NAME=startWarploom -sEXPORTED_RUNTIME_METHODS=FS
                                     -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2)
add_custom_command(OUTPUT page/index.html DEPENDS warploom app/web/index.html .dev/web/pack_page.cmake VERBATIM
                   COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/pack_page.cmake)
add_custom_target(page DEPENDS page/index.html)

warploom_web_program(report tests/web/report.cpp app_files sim/os/browser.js)
target_link_options(report PRIVATE -sENVIRONMENT=node -sEXIT_RUNTIME -lnodefs.js --pre-js=${PROJECT_SOURCE_DIR}/tests/web/mounts.js)
