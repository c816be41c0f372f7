// Precompiles the top of a file.
#include "analyzer/input/cuda/compilation.h"
#include "analyzer/input/sources/source_text.h"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace smemlint::cuda {
namespace {

class PreambleAction : public clang::GeneratePCHAction {
public:
  explicit PreambleAction(Compilation& compilation) : compilation(compilation) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef path) override {
    compilation.watch(compiler);
    return GeneratePCHAction::CreateASTConsumer(compiler, path);
  }

private:
  Compilation& compilation;
};

bool findsOneNameTwice(const Dependencies& dependencies) {
  std::map<std::string, std::string> byName;
  return llvm::any_of(dependencies.searches, [&](const auto& search) {
    return byName.try_emplace(search.first.first, search.second).first->second != search.second;
  });
}

} // namespace

std::string preambleText(const std::string& path, const Unsaved& unsaved) {
  const std::string text = sources::readCurrent(path, unsaved);
  const auto bounds = preambleBoundsOf(text);
  return text.substr(0, bounds.Size) + (bounds.PreambleEndsAtStartOfLine ? "" : " ");
}

Preamble precompile(const std::string& path, const std::vector<std::string>& arguments, const sources::Project& project,
                    const ParseOptions& options, const std::string& output) {
  Compilation compilation(path, arguments, project, options);
  if (auto* invocation = compilation.invocation()) {
    compilation.keepOnlyPreamble(options.preambleLines);
    invocation->getFrontendOpts().ProgramAction = clang::frontend::GeneratePCH;
    invocation->getFrontendOpts().OutputFile = output;
    invocation->getFrontendOpts().UseTemporary = 0;
    invocation->getPreprocessorOpts().GeneratePreamble = true;
    invocation->getPreprocessorOpts().WriteCommentListToPCH = false;
    invocation->getLangOpts().PCHInstantiateTemplates = 1;
  }
  PreambleAction action(compilation);
  compilation.run(action);
  ParsedFile& parsed = compilation.file;
  parsed.dependencies.contents.erase(path);
  const bool usable = parsed.errors.empty() && !findsOneNameTwice(parsed.dependencies);
  return {.file = usable ? output : "",
          .lines = options.preambleLines,
          .dependencies = std::move(parsed.dependencies),
          .libraryFiles = parsed.index.libraryFiles(),
          .missingHeaders = std::move(parsed.missingHeaders),
          .hasUserCode = compilation.hasUserHeaders,
          .conditionals = std::move(parsed.conditionals)};
}

} // namespace smemlint::cuda
