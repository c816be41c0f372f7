# Finds the libraries, and names the package to install for each that is missing.

function(smemlint_require found what packages)
  if(NOT found)
    message(FATAL_ERROR "smemlint needs ${what}. On Debian or Ubuntu: apt-get install ${packages}")
  endif()
endfunction()

find_package(LLVM 22.1 CONFIG QUIET HINTS /usr/lib/llvm-22)
smemlint_require("${LLVM_FOUND}" "LLVM 22 (set LLVM_DIR if it is installed elsewhere)" llvm-22-dev)

find_library(SMEMLINT_CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_path(SMEMLINT_CLANG_INCLUDE clang/AST/Decl.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
find_path(SMEMLINT_CLANG_RESOURCES include/__clang_cuda_builtin_vars.h
          PATHS ${LLVM_LIBRARY_DIR}/clang/22 ${LLVM_INSTALL_PREFIX}/lib/clang/22 NO_DEFAULT_PATH)
smemlint_require("${SMEMLINT_CLANG_LIBRARY}" "Clang 22's shared library" libclang-cpp22-dev)
smemlint_require("${SMEMLINT_CLANG_INCLUDE}" "Clang 22's headers" libclang-22-dev)
smemlint_require("${SMEMLINT_CLANG_RESOURCES}" "Clang 22's built-in headers" clang-22)

# It must be the Z3 that libLLVM links, as a process gets only one.
find_library(SMEMLINT_Z3_LIBRARY z3)
find_path(SMEMLINT_Z3_INCLUDE z3++.h PATH_SUFFIXES z3)
smemlint_require("${SMEMLINT_Z3_LIBRARY}" "the Z3 solver" libz3-dev)
smemlint_require("${SMEMLINT_Z3_INCLUDE}" "Z3's headers" libz3-dev)

find_package(fmt CONFIG QUIET)
smemlint_require("${fmt_FOUND}" "the fmt library" libfmt-dev)
find_package(nlohmann_json CONFIG QUIET)
smemlint_require("${nlohmann_json_FOUND}" "nlohmann/json" nlohmann-json3-dev)
if(BUILD_TESTING)
  find_package(Catch2 CONFIG QUIET)
  smemlint_require("${Catch2_FOUND}" "Catch2 for its tests (or pass -DBUILD_TESTING=OFF)" catch2)
  find_package(Python3 3.9 QUIET COMPONENTS Interpreter)
  smemlint_require("${Python3_FOUND}" "Python 3 for its tests (or pass -DBUILD_TESTING=OFF)" python3)
endif()

add_library(smemlint_llvm INTERFACE)
target_include_directories(smemlint_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(smemlint_llvm INTERFACE LLVM)
add_library(smemlint_z3 INTERFACE)
target_include_directories(smemlint_z3 SYSTEM INTERFACE ${SMEMLINT_Z3_INCLUDE})
target_link_libraries(smemlint_z3 INTERFACE ${SMEMLINT_Z3_LIBRARY})
add_library(smemlint_clang INTERFACE)
target_link_libraries(smemlint_clang INTERFACE ${SMEMLINT_CLANG_LIBRARY} smemlint_llvm)

find_program(SMEMLINT_CCACHE ccache)
if(SMEMLINT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without the sloppiness, ccache refuses every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${SMEMLINT_CCACHE})
endif()
