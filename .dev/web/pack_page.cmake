# Run by the build, in its folder: gathers in page/ the files that are the same in every site.
file(MAKE_DIRECTORY page)
foreach(name warploom.js warploom.wasm)
  file(ARCHIVE_CREATE OUTPUT page/${name}.gz PATHS bin/${name} FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
endforeach()
file(COPY ${SOURCE}/assets/desktop/warploom.svg DESTINATION page)

# Those of the libraries and fonts that a site hands to its visitors.
set(env ${SOURCE}/.env)
file(GLOB_RECURSE licences ${env}/tools/licences/nlohmann_json/* ${env}/tools/licences/fmt/*
     ${env}/tools/licences/tomlplusplus/* ${env}/tools/licences/xxhash/* ${env}/tools/licences/font-ttf-*/*)
file(GLOB more ${env}/sources/*/LICENSE* ${env}/sources/*/COPYING ${env}/sources/zlib/README ${env}/grammar/LICENSE
     ${env}/emscripten/lib/emscripten-*/LICENSE ${env}/sources/imgui/src/c/imgui/LICENSE.txt)
file(READ ${SOURCE}/LICENSE all)
foreach(file ${licences} ${more})
  file(READ ${file} text)
  cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${env})
  string(APPEND all "\n\n======== ${file}\n\n${text}")
endforeach()
file(WRITE page/licences.txt "${all}")

file(COPY_FILE ${SOURCE}/app/web/index.html page/index.html)
file(TOUCH page/index.html)
