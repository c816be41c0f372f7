# smemlint_add_target(NAME [PATHS file-or-folder...] [OPTIONS option...])
#
# Adds a target that runs smemlint with this build's flags, by default on the current source folder.

find_program(SMEMLINT_PROGRAM smemlint HINTS ${CMAKE_CURRENT_LIST_DIR}/../../../bin REQUIRED)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

function(smemlint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 LINT "" "" "PATHS;OPTIONS")
  if(LINT_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "smemlint_add_target: put PATHS or OPTIONS before ${LINT_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT LINT_PATHS)
    set(LINT_PATHS .)
  endif()
  add_custom_target(${name} COMMAND ${SMEMLINT_PROGRAM} -p ${CMAKE_BINARY_DIR} ${LINT_PATHS} ${LINT_OPTIONS}
                    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} VERBATIM USES_TERMINAL)
endfunction()
