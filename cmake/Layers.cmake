# Each layer is a shared library that may include only the headers of the layers that it names, and must resolve every
# symbol through them. So a dependency against the architecture fails to build.

function(smemlint_options target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                         $<$<BOOL:${SMEMLINT_WERROR}>:-Werror>
                         "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  target_link_libraries(${target} PRIVATE fmt::fmt-header-only)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS_NO_SHARED ON UNITY_BUILD_MODE GROUP)
  # With CMAKE_UNITY_BUILD, a folder's sources are compiled as one, in less than half the time.
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The further arguments are the targets whose folders the files under `folder` may include from.
function(smemlint_check_includes target folder)
  set(allowed ${folder})
  foreach(used ${ARGN})
    set(own "$<TARGET_PROPERTY:${used},SMEMLINT_FOLDER>")
    string(APPEND allowed "$<$<BOOL:${own}>:$<COMMA>${own}>")
  endforeach()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.h ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT ${target}.includes DEPENDS ${files} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder} -DALLOWED=${allowed}
                             -P ${script}
                     COMMAND ${CMAKE_COMMAND} -E touch ${target}.includes)
  add_custom_target(${target}_includes DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${target}.includes)
  add_dependencies(${target} ${target}_includes)
endfunction()

# The build gets the installed search path. A path that CMake must rewrite on installing ends in an empty entry, by which
# the loader would take libraries from the working folder: the project that is being analysed.
function(smemlint_find_libraries target)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${ARGN}" BUILD_WITH_INSTALL_RPATH ON)
  # Debian has LLVM where the loader looks anyway, and a second path would hide the dependency from its packaging.
  file(GLOB packaged /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libclang-cpp.so.22*)
  if(NOT packaged)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()

# smemlint_layer(NAME FOLDER [USES layer...] [PRECOMPILE header...]) builds every source under FOLDER.
function(smemlint_layer name folder)
  cmake_parse_arguments(LAYER "" "" "USES;PRECOMPILE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(smemlint_${name} SHARED ${sources})
  smemlint_options(smemlint_${name})
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(REGEX REPLACE "/$" "" folder ${folder})
  set_target_properties(smemlint_${name} PROPERTIES SMEMLINT_FOLDER ${folder})
  set_property(GLOBAL APPEND PROPERTY SMEMLINT_LAYERS smemlint_${name})
  list(TRANSFORM LAYER_USES PREPEND smemlint_)
  smemlint_check_includes(smemlint_${name} ${folder} ${LAYER_USES})
  target_link_libraries(smemlint_${name} PRIVATE ${LAYER_USES})
  target_compile_options(smemlint_${name} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden -ffunction-sections)
  target_link_options(smemlint_${name} PRIVATE LINKER:--no-undefined)
  smemlint_find_libraries(smemlint_${name} "$ORIGIN")
  install(TARGETS smemlint_${name} LIBRARY DESTINATION ${SMEMLINT_LIBRARY_FOLDER} COMPONENT native)
  if(LAYER_PRECOMPILE)
    target_precompile_headers(smemlint_${name} PRIVATE ${LAYER_PRECOMPILE})
  endif()
endfunction()

# Sets `variable` to a C++ string literal that holds the file.
function(smemlint_literal variable path)
  file(READ ${path} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  set(${variable} "R\"smemlint(${text})smemlint\"" PARENT_SCOPE)
endfunction()

# Writes a file that the target's sources can include.
function(smemlint_generate target name text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(WRITE ${folder}/${name}.new "${text}")
  file(COPY_FILE ${folder}/${name}.new ${folder}/${name} ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
