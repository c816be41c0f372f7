# The component `portable`: the program with everything that it loads or reads, for the archive.

set(SMEMLINT_OLD_SYSTEM ${PROJECT_SOURCE_DIR}/.release-tools CACHE PATH
    "A conda environment with glibc 2.28's system root and Z3, which tools/release makes")
set(sysroot ${SMEMLINT_OLD_SYSTEM}/x86_64-conda-linux-gnu/sysroot)

if(EXISTS ${sysroot})
  # Z3's enumerations differ between versions, so the layer that calls it is compiled again.
  get_target_property(sources smemlint_prove SOURCES)
  add_library(portable_prove OBJECT ${sources})
  smemlint_options(portable_prove)
  file(GLOB z3_headers ${SMEMLINT_OLD_SYSTEM}/include/z3*.h)
  file(COPY ${z3_headers} DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/z3)
  target_include_directories(portable_prove SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/z3 ${LLVM_INCLUDE_DIRS})
  # Editors and linters should find each source once.
  set_target_properties(portable_prove PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

  set(runtime libz3.so libstdc++.so.6 libgcc_s.so.1)
  list(TRANSFORM runtime PREPEND ${SMEMLINT_OLD_SYSTEM}/lib/)
  set(program smemlint_portable)
  add_executable(${program} old_glibc.cpp $<TARGET_OBJECTS:smemlint> $<TARGET_OBJECTS:portable_prove>)
  smemlint_link_standalone(${program} WITHOUT smemlint_prove)
  target_link_libraries(${program} PRIVATE ${runtime} rt)
  file(GLOB compiler_files ${SMEMLINT_OLD_SYSTEM}/lib/gcc/*/*)
  # The old kind of search path comes before LD_LIBRARY_PATH, where an older libstdc++ often is.
  target_link_options(${program} PRIVATE --sysroot=${sysroot} -B${compiler_files} -L${compiler_files}
                      -L${SMEMLINT_OLD_SYSTEM}/lib -nostdlib++ LINKER:--disable-new-dtags,--strip-all)
  set_target_properties(${program} PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                                              INSTALL_RPATH "$ORIGIN/../${SMEMLINT_LIBRARY_FOLDER}")
else()
  set(program smemlint)
  set(runtime ${SMEMLINT_Z3_LIBRARY})
  install(CODE "message(WARNING \"This archive needs the glibc and libstdc++ of this machine, or newer ones. \"
                                \"tools/release makes one that needs only glibc 2.28.\")"
          COMPONENT portable EXCLUDE_FROM_ALL)
endif()

install(PROGRAMS $<TARGET_FILE:${program}> DESTINATION bin RENAME smemlint COMPONENT portable EXCLUDE_FROM_ALL)
install(FILES NOTICE.md DESTINATION share/doc/smemlint COMPONENT portable EXCLUDE_FROM_ALL)

# The licences that NOTICE.md refers to.
foreach(package libc6-dev libfmt-dev libllvm22 libstdc++-12-dev libz3-4 libzstd-dev linux-libc-dev nlohmann-json3-dev
                zlib1g-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright licence)
  install(FILES ${licence} DESTINATION share/doc/smemlint/licences RENAME ${package} OPTIONAL
          COMPONENT portable EXCLUDE_FROM_ALL)
endforeach()
install(DIRECTORY /usr/share/common-licenses/ DESTINATION share/doc/smemlint/licences/common OPTIONAL
        COMPONENT portable EXCLUDE_FROM_ALL)

# A wheel holds no links, so each library is one file under the name that the loader asks for.
string(CONFIGURE [[
  set(folder $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/@SMEMLINT_LIBRARY_FOLDER@)
  file(MAKE_DIRECTORY ${folder})
  foreach(library @runtime@)
    execute_process(COMMAND @CMAKE_OBJDUMP@ -p ${library} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCH "SONAME +([^\n]+)" found "${headers}")
    execute_process(COMMAND @CMAKE_STRIP@ -o ${folder}/${CMAKE_MATCH_1} ${library} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
  execute_process(COMMAND @CMAKE_COMMAND@ -DCOMPILER=@CMAKE_CXX_COMPILER@ -DTRIPLE=@CMAKE_LIBRARY_ARCHITECTURE@
                          -DSOURCE=@CMAKE_CURRENT_SOURCE_DIR@/system_headers.inc -DDESTINATION=${folder}/system
                          -P @CMAKE_CURRENT_SOURCE_DIR@/system_headers.cmake COMMAND_ERROR_IS_FATAL ANY)
]] code @ONLY)
install(CODE "${code}" COMPONENT portable EXCLUDE_FROM_ALL)
