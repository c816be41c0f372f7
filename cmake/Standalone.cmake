# Links the layers, Clang and LLVM into one program. It starts in far less time than their shared libraries take
# to load, and needs none of them where it runs.

file(GLOB SMEMLINT_ARCHIVES ${LLVM_LIBRARY_DIR}/libclang[A-Z]*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
find_library(SMEMLINT_ZLIB_ARCHIVE libz.a)
find_library(SMEMLINT_ZSTD_ARCHIVE libzstd.a)
if(SMEMLINT_STANDALONE)
  set(otherwise "(or pass -DSMEMLINT_STANDALONE=OFF)")
  string(REGEX MATCH "libclangSema" found "${SMEMLINT_ARCHIVES}")
  smemlint_require("${found}" "the static libraries of Clang and LLVM 22 ${otherwise}" "libclang-22-dev llvm-22-dev")
  smemlint_require("${SMEMLINT_ZLIB_ARCHIVE}" "zlib's static library ${otherwise}" zlib1g-dev)
  smemlint_require("${SMEMLINT_ZSTD_ARCHIVE}" "zstd's static library ${otherwise}" libzstd-dev)
endif()

# smemlint_link_standalone(TARGET [WITHOUT layer]) links all but Z3.
function(smemlint_link_standalone target)
  cmake_parse_arguments(LINK "" WITHOUT "" ${ARGN})
  get_property(layers GLOBAL PROPERTY SMEMLINT_LAYERS)
  list(REMOVE_ITEM layers ${LINK_WITHOUT})
  foreach(layer ${layers})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${layer}>)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  list(JOIN SMEMLINT_ARCHIVES "," archives)
  target_link_libraries(${target} PRIVATE "$<LINK_GROUP:RESCAN,${archives}>" ${SMEMLINT_ZLIB_ARCHIVE}
                                          ${SMEMLINT_ZSTD_ARCHIVE} -pthread ${CMAKE_DL_LIBS})
  # A position-independent program would first relocate all of Clang's tables.
  target_link_options(${target} PRIVATE -no-pie LINKER:--gc-sections)
endfunction()
