add_executable(smemlint cli/main.cpp cli/command_line.cpp)
smemlint_options(smemlint)
target_compile_definitions(smemlint PRIVATE SMEMLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(smemlint PRIVATE smemlint_driver smemlint_compile smemlint_report smemlint_model smemlint_llvm)
