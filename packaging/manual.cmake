# Writes the man page, with the options as the program's --help lists them.
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE ".*OPTIONS:\n" "" OPTIONS "${help}")
string(REGEX REPLACE "\n +=([^ \n]+) *(- +)?([^\n]*)" "\n.br\n\\\\fB\\1\\\\fR  \\3" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "(^|\n)  (-[^\n]*[^ ]) +- ([^\n]*)" "\n.TP\n\\\\fB\\2\\\\fR\n\\3" OPTIONS "${OPTIONS}")
string(REPLACE "-" "\\-" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/smemlint.1.in ${OUTPUT} @ONLY)
