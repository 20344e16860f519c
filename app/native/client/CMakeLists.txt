# A whole program is linked against this client, which passes each CUDA call on to the runtime in Warploom.
# It must link with whichever compiler the user has, so it needs the C library and nothing else.
set(client_folder ${PROJECT_BINARY_DIR}/lib/warploom)

# Every function in NVIDIA's headers gets a weak definition that stops the program and names it. So a call that is
# never made does not block the link, whichever linker is used.
set(headers cuda.h cudaGL.h cuda_runtime_api.h cuda_gl_interop.h cuda_egl_interop.h)
list(TRANSFORM headers PREPEND ${CUDA_INCLUDE_DIR}/)
file(GLOB library_headers ${LIBRARY_HEADERS_DIR}/cublas*.h ${LIBRARY_HEADERS_DIR}/curand.h)
foreach(header ${headers} ${library_headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "API[ \n]+cu(da|blas|rand)?[A-Z][A-Za-z0-9_]+|cu[A-Za-z0-9]+_v[0-9]" found "${text}")
  list(APPEND names ${found})
endforeach()
list(TRANSFORM names REPLACE "^API[ \n]+" "")
list(APPEND names cuProfilerInitialize)  # its header is not in the toolkit that pip has
list(FILTER names EXCLUDE REGEX "_pt(sz|ds)$")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "LACKING(\\0)\n")
string(JOIN "" names ${names})
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/lacking.c CONTENT "#include \"app/native/client/include/warploom_lacking.h\"\n${names}")
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/lacking.c PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The sources make one object, so that a linker which takes any of it takes all.
add_library(warploom-cudart STATIC channel.cpp clocks.cpp driver.cpp entries.cpp heap.cpp libraries.cpp nvrtc.cpp
                                   python.cpp
                                   ${CMAKE_CURRENT_BINARY_DIR}/lacking.c)
target_link_libraries(warploom-cudart PRIVATE cuda_headers library_headers)
target_compile_options(warploom-cudart PRIVATE -fno-exceptions -fno-sanitize=all -g0 -Wno-deprecated-declarations)
set_target_properties(warploom-cudart PROPERTIES POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${client_folder})
file(GLOB_RECURSE copied CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/* older/*)
foreach(file ${copied})
  configure_file(${file} ${client_folder}/${file} COPYONLY)
endforeach()

# The names of the driver's errors
file(STRINGS ${CUDA_INCLUDE_DIR}/cuda.h errors REGEX "^ +CUDA_(SUCCESS|ERROR_[A-Z0-9_]+) += ")
list(TRANSFORM errors REPLACE "^ +([A-Z0-9_]+).*" "X(\\1)")
list(JOIN errors " " errors)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/made/errors_of_the_driver.h CONTENT "#define WARPLOOM_FOR_EACH_ERROR(X) ${errors}\n")
target_include_directories(warploom-cudart PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/made)

# The same code as libcuda.so.1, for what loads the driver as it runs: Python's libraries, and our own worker.
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/exports CONTENT "{ global: cu[A-Z]*; warploom_*; local: *; };\n")
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/nothing.c CONTENT "")
add_library(warploom-driver SHARED ${CMAKE_CURRENT_BINARY_DIR}/nothing.c)
add_dependencies(warploom-driver warploom-cudart)
target_link_libraries(warploom-driver PRIVATE -Wl,--whole-archive $<TARGET_FILE:warploom-cudart> -Wl,--no-whole-archive
                                              Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(warploom-driver PRIVATE LINKER:-Bsymbolic,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports)
set_target_properties(warploom-driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY ${client_folder}/driver LINK_DEPENDS ${client_folder}/libwarploom-cudart.a)

# It answers to the name of each of NVIDIA's libraries.
file(MAKE_DIRECTORY ${client_folder}/stand_ins)
foreach(name cuda cudadevrt cudart cublas cublasLt curand cudnn cufft culibos cusolver cusparse nccl nppc nvidia-ml nvjpeg
             nvrtc nvToolsExt)
  foreach(ending "" _static)
    file(CREATE_LINK ../libwarploom-cudart.a ${client_folder}/stand_ins/lib${name}${ending}.a SYMBOLIC)
  endforeach()
endforeach()

# nvcc's code needs a little of the C++ library, which older Makefiles that link with gcc do not name.
file(WRITE ${client_folder}/stand_ins/libcudart.so "INPUT(libcudart_static.a -lstdc++)\n")

# For a real GPU, a program gets NVIDIA's own runtime, and this beside it.
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ${CUDA_INCLUDE_DIR} ${cuda_root}/extras/CUPTI/include REQUIRED)
add_library(warploom-watch STATIC watch.cpp)
target_include_directories(warploom-watch SYSTEM PRIVATE ${CUPTI_INCLUDE_DIR})
target_link_libraries(warploom-watch PRIVATE cuda_headers)
target_compile_options(warploom-watch PRIVATE -fno-exceptions -fno-sanitize=all -g0)
set_target_properties(warploom-watch PROPERTIES POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${client_folder})

# Only a build folder has these. An installed copy has what the user's machine and toolkit have.
file(WRITE ${client_folder}/host_compiler ${CMAKE_CXX_COMPILER})
file(CREATE_LINK ${LIBRARY_HEADERS_DIR} ${client_folder}/library_headers SYMBOLIC)

install(TARGETS warploom-cudart warploom-watch ARCHIVE DESTINATION lib/warploom)
install(TARGETS warploom-driver LIBRARY DESTINATION lib/warploom/driver)
install(DIRECTORY include older ${client_folder}/stand_ins DESTINATION lib/warploom)
