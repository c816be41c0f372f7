# Copies the C and C++ headers that SOURCE needs into DESTINATION, laid out as a system root with one folder for each
# language. Runs when the archive is made.

foreach(standard 14 17 20)
  execute_process(COMMAND ${COMPILER} -std=gnu++${standard} -w -M -x c++ ${SOURCE} OUTPUT_VARIABLE rule
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "/[^ \n]+" found "${rule}")
  list(APPEND headers ${found})
endforeach()
list(REMOVE_DUPLICATES headers)

foreach(header ${headers})
  cmake_path(NORMAL_PATH header OUTPUT_VARIABLE name)
  if(name MATCHES "/include/([^/]+/)?c\\+\\+/[^/]+/(${TRIPLE}/)?(.*)")
    set(name c++/${CMAKE_MATCH_3})
  elseif(name MATCHES "^/usr/include/(${TRIPLE}/)?(.*)")
    set(name ${CMAKE_MATCH_2})
  else()
    continue()
  endif()
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${DESTINATION}/usr/include/${folder})
  file(COPY_FILE ${header} ${DESTINATION}/usr/include/${name})
endforeach()
