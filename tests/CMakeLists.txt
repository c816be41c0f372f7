# A name starts with the kind of test: `tools/test -R case/async` runs one topic, and `tools/test -N` lists them all.
# `tools/test -LE slow` leaves out the large records and the cases that parse a toolkit's libraries.

add_library(fuzzed_parsers OBJECT fuzz/parsers.cpp fuzz/main.cpp)
smemlint_options(fuzzed_parsers)
foreach(layer clang cuda device driver explore findings host ir lower model observe project prove ptx report simulate sources target)
  target_link_libraries(fuzzed_parsers PUBLIC smemlint_${layer})
endforeach()
if(SMEMLINT_SANITIZE)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzzed_parsers)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  set(catch Catch2::Catch2WithMain)
else()
  # Catch2 2 is one header, whose implementation is slow to optimise.
  set(catch catch_main)
  add_library(catch_main OBJECT unit/main.cpp)
  smemlint_options(catch_main)
  target_compile_options(catch_main PRIVATE -O0)
  target_link_libraries(catch_main PUBLIC Catch2::Catch2)
endif()

# One program for the folder, linked to the further arguments, and one test for each of its files.
function(smemlint_catch_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  smemlint_options(${folder}_tests)
  target_compile_definitions(${folder}_tests PRIVATE SMEMLINT_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${folder}_tests PRIVATE ${catch} ${ARGN})
  foreach(source ${sources})
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" topic ${stem})
    add_test(NAME ${folder}/${topic} COMMAND ${folder}_tests --warn NoAssertions --filenames-as-tags "[#${stem}]")
  endforeach()
endfunction()

smemlint_catch_tests(unit fuzzed_parsers nlohmann_json::nlohmann_json)
target_precompile_headers(unit_tests PRIVATE unit/catch.h <nlohmann/json.hpp>)
# These run programs in the text form, and link nothing of Clang.
smemlint_catch_tests(core smemlint_ir smemlint_llvm smemlint_model smemlint_observe smemlint_prove smemlint_simulate
                     smemlint_z3)
target_precompile_headers(core_tests PRIVATE unit/catch.h)

file(GLOB sources CONFIGURE_DEPENDS soundness/*.cpp)
add_executable(soundness ${sources})
target_compile_definitions(soundness PRIVATE SMEMLINT_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
smemlint_options(soundness)
foreach(layer cuda explore host ir llvm lower model observe prove simulate sources)
  target_link_libraries(soundness PRIVATE smemlint_${layer})
endforeach()
add_test(NAME proofs/soundness COMMAND soundness 1 80 kernels)
add_test(NAME proofs/ring_soundness COMMAND soundness 1 24 rings)
add_test(NAME proofs/host_soundness COMMAND soundness 1 40 hosts)

# A version manager's wrapper, and the search for installed packages, take a quarter of a small test's time.
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import sys; print(sys.executable)" OUTPUT_VARIABLE python
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

function(smemlint_python_test name)
  add_test(NAME ${name} COMMAND ${python} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
                       ENVIRONMENT "SMEMLINT=$<TARGET_FILE:smemlint>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;SMEMLINT_SANITIZER=${SMEMLINT_SANITIZER}"
                       SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
endfunction()

file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cases cases/*.cu)
foreach(case ${cases})
  string(REGEX REPLACE "\\.cu$" "" name ${case})
  smemlint_python_test(case/${name} -S run_case.py cases/${case})
  file(STRINGS cases/${case} slow REGEX "// needs: toolkit|<cooperative_groups")
  if(slow)
    set_tests_properties(case/${name} PROPERTIES LABELS slow)
  endif()
endforeach()

# Each class is a test of its own, so that one that needs a toolkit is skipped alone.
file(GLOB modules CONFIGURE_DEPENDS test_*.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${modules})
foreach(module ${modules})
  cmake_path(GET module STEM stem)
  string(REGEX REPLACE "^test_" "" topic ${stem})
  file(STRINGS ${module} lines REGEX "^class |^    def test_")
  foreach(line ${lines})
    if(line MATCHES "^class ([A-Za-z0-9]+)")
      set(class ${CMAKE_MATCH_1})
    elseif(NOT TEST ${topic}/${class})
      smemlint_python_test(${topic}/${class} -m unittest ${stem}.${class})
    endif()
  endforeach()
endforeach()

smemlint_python_test(measurements/samples ../tools/validate compare -j 2 --program $<TARGET_FILE:smemlint>)
smemlint_python_test(measurements/generated_kernels ../tools/generated-kernels compare data/generated_seed1.json
                     --need-exact 0.975 --need-verdict 0.99 --program $<TARGET_FILE:smemlint>)
# The longest tests start first.
set_tests_properties(measurements/samples measurements/generated_kernels PROPERTIES COST 100 LABELS slow)
set_tests_properties(ptx_samples/Samples PROPERTIES COST 100 LABELS slow PROCESSORS 2)
