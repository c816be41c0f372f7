set(manual ${CMAKE_CURRENT_BINARY_DIR}/smemlint.1)
add_custom_command(OUTPUT ${manual}
                   COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:smemlint> -DVERSION=${PROJECT_VERSION}
                           -DOUTPUT=${manual} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual.cmake
                   DEPENDS smemlint manual.cmake smemlint.1.in)
add_custom_target(manual ALL DEPENDS ${manual})

install(FILES ${manual} DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME smemlint)
install(FILES completion.zsh DESTINATION share/zsh/vendor-completions RENAME _smemlint)
install(FILES smemlintConfig.cmake DESTINATION lib/cmake/smemlint)
install(FILES ../README.md DESTINATION share/doc/smemlint)
install(DIRECTORY ../docs ../rules DESTINATION share/doc/smemlint
        FILES_MATCHING PATTERN *.md PATTERN *.json PATTERN *.png PATTERN common EXCLUDE)

if(SMEMLINT_STANDALONE)
  add_subdirectory(portable)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/components.cmake)
set(CPACK_SMEMLINT_STANDALONE ${SMEMLINT_STANDALONE})
set(CPACK_PACKAGE_FILE_NAME smemlint-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The smemlint maintainers")
set(CPACK_PACKAGE_DESCRIPTION "It reads .cu sources and reports bank conflicts, races and missing barriers,
with no GPU, no CUDA toolkit and no test input.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Every parse reads Clang's built-in headers and those of the C++ library.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang-tidy-22, git")
include(CPack)
