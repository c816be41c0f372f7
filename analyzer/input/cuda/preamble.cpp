// Precompiles the top of a file.
#include "analyzer/input/cuda/compilation.h"
#include "analyzer/input/cuda/declarations.h"
#include "analyzer/input/sources/source_text.h"

#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>

#include <fstream>

namespace smemlint::cuda {
namespace {

/// Notes the user's declarations, so that a parse need not load all the libraries' ones to find them.
class PreambleWriter : public clang::PCHGenerator {
public:
  PreambleWriter(clang::CompilerInstance& compiler, std::shared_ptr<clang::PCHBuffer> bytes,
                 std::vector<uint64_t>& userDeclarations)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", std::move(bytes),
                     compiler.getCodeGenOpts(), {}),
        userDeclarations(userDeclarations) {}

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    PCHGenerator::HandleTranslationUnit(ast);
    for (const clang::Decl* declaration : ast.getTranslationUnitDecl()->decls())
      if (hasEmittedPCH() && declaration->getLocation().isValid() && isUserCode(*declaration))
        userDeclarations.push_back(getWriter().getDeclID(declaration).getRawValue());
  }

private:
  std::vector<uint64_t>& userDeclarations;
};

class PreambleAction : public clang::ASTFrontendAction {
public:
  explicit PreambleAction(Compilation& compilation) : compilation(compilation) {}

  std::shared_ptr<clang::PCHBuffer> bytes = std::make_shared<clang::PCHBuffer>();
  std::vector<uint64_t> userDeclarations;

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*path*/) override {
    compilation.watch(compiler);
    return std::make_unique<PreambleWriter>(compiler, bytes, userDeclarations);
  }

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

private:
  Compilation& compilation;
};

bool write(llvm::ArrayRef<char> bytes, const std::string& path) {
  std::ofstream file(path, std::ios::binary);
  return file.write(bytes.data(), std::ssize(bytes)).flush().good();
}

bool findsOneNameTwice(const Dependencies& dependencies) {
  std::map<std::string, std::string> byName;
  return llvm::any_of(dependencies.searches, [&](const auto& search) {
    return byName.try_emplace(search.first.first, search.second).first->second != search.second;
  });
}

} // namespace

std::vector<clang::Decl*> userDeclarationsOf(const Preamble& preamble, clang::CompilerInstance& compiler) {
  clang::ASTReader& reader = *compiler.getASTReader();
  clang::serialization::ModuleFile& file = reader.getModuleManager().getPrimaryModule();
  std::vector<clang::Decl*> declarations;
  declarations.reserve(preamble.userDeclarations.size());
  for (const uint64_t id : preamble.userDeclarations)
    declarations.push_back(reader.GetLocalDecl(file, clang::LocalDeclID::get(reader, file, id)));
  return declarations;
}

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
    invocation->getLangOpts().CompilingPCH = 1;
    invocation->getPreprocessorOpts().GeneratePreamble = true;
    invocation->getPreprocessorOpts().WriteCommentListToPCH = false;
    invocation->getLangOpts().PCHInstantiateTemplates = 1;
  }
  PreambleAction action(compilation);
  compilation.run(action);
  ParsedFile& parsed = compilation.file;
  parsed.dependencies.contents.erase(path);
  const bool usable = parsed.errors.empty() && !findsOneNameTwice(parsed.dependencies) && action.bytes->IsComplete &&
                      write(action.bytes->Data, output);
  return {.file = usable ? output : "",
          .lines = options.preambleLines,
          .dependencies = std::move(parsed.dependencies),
          .libraryFiles = parsed.index.libraryFiles(),
          .missingHeaders = std::move(parsed.missingHeaders),
          .hasUserCode = compilation.hasUserHeaders,
          .userDeclarations = std::move(action.userDeclarations),
          .conditionals = std::move(parsed.conditionals)};
}

} // namespace smemlint::cuda
