// One device-side parse of a file, which gives its kernels, their IR and the host's.
#pragma once

#include "analyzer/input/cuda/dialect/conditionals.h"
#include "analyzer/input/cuda/dialect/insertions.h"
#include "analyzer/input/sources/project.h"
#include "analyzer/model/dependencies.h"
#include "analyzer/model/launch.h"
#include "analyzer/model/outline.h"
#include "analyzer/model/report.h"
#include "analyzer/model/settings.h"
#include "analyzer/model/source_index.h"
#include "analyzer/model/traced_launch.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

#include <map>

namespace smemlint::cuda {

struct ParsedKernel {
  Kernel kernel;
  std::optional<Related> error; ///< Why it cannot be analysed.
  bool isOffered = false;       ///< A header declares it for other files.
  bool isLocal = false;         ///< It is static, so that other files can only mean another by its name.
  Launches launches;            ///< A parse leaves these to be found in the host's IR.
  std::vector<TracedLaunch> traced;
};

struct ParsedFile {
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> module; ///< Null when the compiler could not be set up.
  std::unique_ptr<llvm::Module> host;   ///< Null too without a kernel that compiles, and where `hostReadsOtherText`.
  bool hostReadsOtherText = false;
  std::vector<ParsedKernel> kernels;
  std::vector<DeviceVariable> variables;
  std::vector<Skipped> skipped;
  std::vector<Location> covered;
  std::map<std::string, SharedArray> arrays;      ///< By name in the IR.
  std::map<std::string, Related> brokenFunctions; ///< By name in the IR, each with its error.
  SourceIndex index;
  Outline outline;
  std::vector<std::string> missingHeaders;
  std::vector<Related> errors;
  std::vector<Related> refused; ///< Of PTX, as in `FileReport`.
  Dependencies dependencies;
  Conditionals conditionals;
  std::vector<RemovedCode> removed;
  std::vector<Difference> differences;
  bool hasFunctions = false; ///< Of the user's. A file that has errors and none may be no source at all.
  bool wasRestarted = false; ///< The parse needed more than one attempt, and has paused only in the first.
};

/// For a preamble that has only the forced includes.
constexpr unsigned NoLines = ~0U;

/// The forced includes and the directives at the top of a file, compiled once for all its later versions.
struct Preamble {
  std::string file;
  unsigned lines = 0; ///< It ends after this many, or with the directives if 0.
  Dependencies dependencies;
  std::set<std::string> libraryFiles;
  std::vector<std::string> missingHeaders;
  bool hasUserCode = false;
  std::vector<uint64_t> userDeclarations; ///< Those at the top level, by their numbers in the file.
  Conditionals conditionals;
};

/// With this argument a file is read as the host compiler reads it, and gives only `ParsedFile::host`.
constexpr const char* HostViewArgument = "-D__SMEMLINT_HOST__";

enum class Pause : uint8_t {
  BeforeFile,       ///< Only CUDA's own headers have been read, so `hostViewOf` may be set.
  BeforeDeviceCode, ///< `unsaved` may change. A change to text that has been read is a fatal error.
};

enum class HostCode : uint8_t {
  Generated,
  Parsed,  ///< It still instantiates kernels.
  Skipped, ///< The bodies of the host's functions are not read.
};

struct ParseOptions {
  Unsaved unsaved;
  unsigned preambleLines = 0;         ///< For `precompile`, as in `Preamble`.
  const Preamble* preamble = nullptr; ///< Made with the same arguments, from the same `preambleText`.
  bool outlines = false;
  HostCode hostCode = HostCode::Generated;
  bool skipsKernels = false; ///< In the host's view: their bodies, unless they launch others.
  Limits limits;
  llvm::ArrayRef<TracedLaunch> traced; ///< Their templates are instantiated.
  Insertions* insertions = nullptr;    ///< Each parse adds to them, which spares later ones a second attempt.
  /// If it gives true, it has changed these options as the place allows, and the parse goes on with them.
  std::function<bool(Pause, ParseOptions&)> pause;
  std::optional<std::string> hostViewOf; ///< The file that is read instead, as if with `HostViewArgument`.
};

ParsedFile parse(const std::string& path, const std::vector<std::string>& arguments, const sources::Project& project,
                 ParseOptions options = {});

/// Runs only the preprocessor.
Conditionals conditionalsOf(const std::string& path, const std::vector<std::string>& arguments,
                            const sources::Project& project, const ParseOptions& options);

std::string preambleText(const std::string& path, const Unsaved& unsaved);

/// Writes `output`. `Preamble::file` is empty when the headers have errors, and must be parsed each time.
Preamble precompile(const std::string& path, const std::vector<std::string>& arguments, const sources::Project& project,
                    const ParseOptions& options, const std::string& output);

} // namespace smemlint::cuda
