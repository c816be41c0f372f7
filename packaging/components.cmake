# CPack reads this once for each generator. The archive has the self-contained program in place of the one that uses
# the system's libraries, and so no clang-tidy plugin.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build)
  if(NOT CPACK_SMEMLINT_STANDALONE)
    message(FATAL_ERROR "The archive needs a build with -DSMEMLINT_STANDALONE=ON")
  endif()
  set(CPACK_INSTALL_CMAKE_PROJECTS ${build} smemlint Unspecified / ${build} smemlint portable /)
endif()
