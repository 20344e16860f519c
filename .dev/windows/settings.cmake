# What every file of a build for Windows is compiled and linked with.

add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00)
# Windows aligns the stack to 16 bytes, and GCC spills 32-byte vectors to it as if that were 32.
add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
# Each program is one file that needs only Windows' own libraries, and each thread has as much stack as on Linux.
add_link_options(-static -s -Wl,--stack,8388608)

enable_language(RC)
add_library(manifest OBJECT .dev/windows/manifest.rc)
set_source_files_properties(.dev/windows/manifest.rc PROPERTIES OBJECT_DEPENDS ${PROJECT_SOURCE_DIR}/.dev/windows/manifest.xml)
