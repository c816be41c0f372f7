# `cmake --build build --target cuda_samples` builds NAME.faulty and NAME.mended from each source.
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(STATUS "nvcc was not found, so there is no cuda_samples target")
  return()
endif()

set(SMEMLINT_SAMPLE_ARCH 90a CACHE STRING "The architecture that the CUDA samples are built for")

file(GLOB headers CONFIGURE_DEPENDS *.cuh)
file(READ manifest.json manifest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS manifest.json)
string(JSON count LENGTH "${manifest}")
math(EXPR last "${count} - 1")

set(faulty_flags "")
set(mended_flags -DMENDED)
set(programs "")
foreach(index RANGE ${last})
  string(JSON name MEMBER "${manifest}" ${index})
  string(JSON hopper ERROR_VARIABLE absent GET "${manifest}" ${name} hopper)
  if(hopper AND NOT SMEMLINT_SAMPLE_ARCH STREQUAL "90a")
    continue()
  endif()
  foreach(version faulty mended)
    # nvcc is called directly, so that it keeps its own host compiler and takes none of the analyzer's Clang flags.
    add_custom_command(
      OUTPUT ${name}.${version}
      COMMAND ${CMAKE_CUDA_COMPILER} -std=c++17 -O3 -lineinfo ${${version}_flags}
              -gencode=arch=compute_${SMEMLINT_SAMPLE_ARCH},code=sm_${SMEMLINT_SAMPLE_ARCH}
              ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu -o ${name}.${version}
      DEPENDS ${name}.cu ${headers}
      VERBATIM)
    list(APPEND programs ${name}.${version})
  endforeach()
endforeach()
add_custom_target(cuda_samples DEPENDS ${programs})
