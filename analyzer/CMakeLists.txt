set(standard <algorithm> <map> <memory> <optional> <set> <string> <unordered_map> <vector> <fmt/format.h>)
set(error <llvm/Support/Error.h>)
set(instructions ${standard} <llvm/IR/IRBuilder.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>
                 <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h>)

smemlint_layer(model model)
smemlint_layer(target target USES model)
smemlint_layer(ir ir USES model llvm)
smemlint_layer(sources input/sources USES model clang)
smemlint_layer(cuda input/cuda USES model sources clang
               PRECOMPILE ${standard} <clang/AST/AST.h> <clang/Frontend/CompilerInstance.h> <clang/Sema/Sema.h>)
smemlint_layer(host host USES model target sources llvm
               PRECOMPILE ${standard} <llvm/Analysis/LoopInfo.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
smemlint_layer(device device USES model ir llvm PRECOMPILE ${instructions})
smemlint_layer(ptx input/ptx USES model ir device llvm PRECOMPILE ${instructions})
smemlint_layer(codegen codegen USES model ir device llvm PRECOMPILE ${instructions})
smemlint_layer(lower lower USES model ir device ptx codegen llvm PRECOMPILE ${instructions})
smemlint_layer(simulate simulate USES model ir PRECOMPILE ${standard})
smemlint_layer(observe observe USES model target ir simulate PRECOMPILE ${standard})
smemlint_layer(prove prove USES model ir llvm z3 PRECOMPILE ${standard} ${error} <z3++.h>)
smemlint_layer(explore explore USES model target ir simulate observe prove llvm PRECOMPILE ${standard} ${error})
smemlint_layer(findings findings USES model sources llvm PRECOMPILE ${standard} ${error} <llvm/ADT/STLExtras.h>)
smemlint_layer(report report USES model llvm PRECOMPILE ${standard} ${error} <nlohmann/json.hpp>)
smemlint_layer(fix fix USES model target sources rules findings report llvm)
smemlint_layer(project project USES model sources cuda rules llvm
               PRECOMPILE ${standard} <nlohmann/json.hpp> <llvm/Support/FileSystem.h>)
smemlint_layer(driver driver USES model target ir sources cuda ptx host lower explore rules findings fix project report llvm
               PRECOMPILE ${standard} <llvm/IR/Module.h> <llvm/Support/FileSystem.h>)

foreach(layer driver findings host project report)
  target_link_libraries(smemlint_${layer} PRIVATE nlohmann_json::nlohmann_json)
endforeach()
# Reals must round alike on processors that can fuse a product and a sum, and on those that cannot.
target_compile_options(smemlint_simulate PRIVATE -ffp-contract=off)
# Not every operation in a loop over lanes has vector instructions.
target_compile_options(smemlint_simulate PRIVATE -Wno-pass-failed)
target_link_libraries(smemlint_cuda PRIVATE ${CMAKE_DL_LIBS})

# The bundled headers, and Clang's built-in ones, are sought beside the libraries.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/input/cuda/headers ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/headers SYMBOLIC)
file(CREATE_LINK ${SMEMLINT_CLANG_RESOURCES} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/clang SYMBOLIC)
install(DIRECTORY input/cuda/headers DESTINATION ${SMEMLINT_LIBRARY_FOLDER})
install(DIRECTORY ${SMEMLINT_CLANG_RESOURCES}/include/ DESTINATION ${SMEMLINT_LIBRARY_FOLDER}/clang/include)

smemlint_literal(frame ${CMAKE_CURRENT_SOURCE_DIR}/report/page/frame.html)
smemlint_literal(style ${CMAKE_CURRENT_SOURCE_DIR}/report/page/style.css)
smemlint_literal(script ${CMAKE_CURRENT_SOURCE_DIR}/report/page/script.js)
smemlint_generate(smemlint_report page.inc "constexpr std::string_view PageFrame = ${frame};
constexpr std::string_view PageStyle = ${style};
constexpr std::string_view PageScript = ${script};
")
