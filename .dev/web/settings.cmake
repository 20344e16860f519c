# How the browser's build differs. It comes before any target is made.

# Every kilobyte must be fetched before the first lesson, so only the folders marked FAST are compiled for speed.
set(CMAKE_CXX_FLAGS_RELEASE "-Oz -DNDEBUG")
add_compile_options(-fwasm-exceptions -msimd128 -Wno-missing-designated-field-initializers -Wno-missing-braces -Wno-unused-private-field
                    "$<$<COMPILE_LANGUAGE:CXX>:-include${CMAKE_CURRENT_LIST_DIR}/plain_iterators.h>")
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/libraries/include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/.env/emscripten/include/fast_float ${PROJECT_BINARY_DIR}/libraries/include/fast_float
     SYMBOLIC)
include_directories(SYSTEM ${PROJECT_BINARY_DIR}/libraries/include)

# What a page has no use for: real GPUs, whole programs, marking a class, and making sites.
set(not_for_the_web
    "gpu/(worker|probe|measure)/.*"
    "app/native/.*"
    "app/run/(calibration|change_limits)"
    "app/program/(fallback|measured_program|program_changes|program_report|run_program)"
    "app/course/(handout|html|proof|recording)"
    "app/marking/(choice|course_sites|download|mutants|notebook|program_marker|results|roster)"
    "app/session/session_native"
    "app/site/(exporter|precompiling|shelf)")
list(JOIN not_for_the_web | not_for_the_web)
