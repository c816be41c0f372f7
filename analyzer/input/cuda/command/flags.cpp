#include "analyzer/input/cuda/command/flags.h"

#include "analyzer/input/cuda/command/toolkit.h"
#include "analyzer/input/cuda/command/translation.h"
#include "analyzer/input/cuda/dialect/stand_ins.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace smemlint::cuda {
namespace {

using llvm::StringRef;

constexpr StringRef ArchitectureFlag = "--cuda-gpu-arch=";
constexpr StringRef FamilyMacro = "-D__CUDA_ARCH_FAMILY_SPECIFIC__=__CUDA_ARCH__";
const char* const UsualArchitectures[] = {"sm_80", "sm_90a", "sm_100a", "sm_120a"};

std::vector<std::string> headerArguments(const std::optional<Toolkit>& toolkit) {
  const std::string headers = bundledHeaders();
  std::vector<std::string> arguments;
  if (toolkit) {
    // Clang's own search would refuse a toolkit that has only headers.
    arguments = {"-nocudainc",
                 "-include",
                 "smemlint_indices.h",
                 "-isystem",
                 toolkit->root + "/include/cccl",
                 "-idirafter",
                 toolkit->root + "/include",
                 "-include",
                 "__clang_cuda_runtime_wrapper.h"};
  } else {
    arguments = {"-nocudainc", "-isystem", headers + "/standalone", "-include", "smemlint_runtime.h"};
  }
  // Libraries choose their code paths by nvcc's version, and compile the newer primitives out without it.
  const Toolkit version = toolkit.value_or(Toolkit{.major = 13});
  arguments.insert(arguments.end(), {fmt::format("-D__CUDACC_VER_MAJOR__={}", version.major),
                                     fmt::format("-D__CUDACC_VER_MINOR__={}", version.minor),
                                     "-D__CUDACC_VER_BUILD__=0", "-D_CG_CLUSTER_INTRINSICS_AVAILABLE", "-isystem",
                                     headers + "/compat", "-include", "smemlint_compat.h"});
  return arguments;
}

/// The first word may be a launcher, such as ccache.
bool runsClang(const BuildFlags& build) {
  return llvm::any_of(llvm::ArrayRef(build.words).take_front(2), [](StringRef word) {
    return !word.starts_with("-") && llvm::sys::path::filename(word).starts_with("clang");
  });
}

llvm::Error translateVariable(const char* name, Translation& into) {
  if (auto error = translateLine(llvm::sys::Process::GetEnv(name).value_or(""), into))
    return llvm::createStringError(llvm::Twine(name) + ": " + toString(std::move(error)));
  return llvm::Error::success();
}

llvm::Error translateAll(const Settings& settings, const BuildFlags& build, const BuildFlags& configured,
                         Translation& user) {
  user.directory = build.directory;
  if (auto error = translateVariable("NVCC_PREPEND_FLAGS", user)) return error;
  if (auto error = translate(build.words, user)) return error;
  user.directory = configured.directory;
  if (auto error = translate(configured.words, user)) return error;
  user.directory.clear();
  if (auto error = translate(settings.compilerFlags, user)) return error;
  user.directory = build.directory;
  return translateVariable("NVCC_APPEND_FLAGS", user);
}

} // namespace

void CompileCommand::setArchitecture(const std::string& name) {
  architecture = name;
  std::erase(arguments, FamilyMacro);
  const auto flag = llvm::find_if(arguments, [](StringRef each) { return each.starts_with(ArchitectureFlag); });
  // Clang has no families, so it gets the plain architecture and their macro.
  *flag = (ArchitectureFlag + StringRef(name).rtrim('f')).str();
  if (name.ends_with('f')) arguments.emplace(flag, FamilyMacro);
}

void CompileCommand::choose(const std::string& flag) {
  StringRef value = flag;
  if (value.consume_front("-arch=")) {
    setArchitecture(value.str());
    std::erase_if(chosen, [](StringRef earlier) { return earlier.starts_with("-arch="); });
    if (namesArchitecture) return;
  } else {
    if (value.consume_front("-std=")) standard = value;
    arguments.push_back(flag);
  }
  chosen.push_back(flag);
}

llvm::Expected<CompileCommand> compileCommand(const Settings& settings, const BuildFlags& build,
                                              const BuildFlags& configured) {
  Translation user;
  if (auto error = translateAll(settings, build, configured, user)) return error;
  auto toolkit = findToolkit(settings.toolkit);
  if (!toolkit) return toolkit.takeError();
  if (settings.architecture) user.architectures = {*settings.architecture};

  CompileCommand command{.namesArchitecture = !user.architectures.empty(),
                         .architectures = user.architectures,
                         .standard = user.standard.value_or("gnu++17"),
                         .namesStandard = user.standard.has_value(),
                         .comesFromBuild = !build.words.empty()};
  if (!command.namesArchitecture) llvm::append_range(command.architectures, UsualArchitectures);
  if (const auto& found = *toolkit) command.toolkit = found->root;
  // -nocudalib drops the SDK version, without which `<<<>>>` looks for a function that CUDA no longer has.
  command.arguments = {"-x",
                       "cuda",
                       "--cuda-device-only",
                       ArchitectureFlag.str(),
                       "-std=" + command.standard,
                       "-resource-dir=" + clangResources(),
                       "-nocudalib",
                       "-fgpu-rdc",
                       "-Xclang",
                       "-target-sdk-version=12.9",
                       "--cuda-feature=+ptx88",
                       "-w",
                       "-Wno-c++11-narrowing",
                       "-Wno-register",
                       "-ferror-limit=0"};
  command.setArchitecture(command.namesArchitecture ? command.architectures.back() : command.architectures.front());
  if (const auto system = standInSystem())
    llvm::append_range(command.arguments, std::array<std::string, 3>{"--sysroot=" + *system, "-stdlib++-isystem",
                                                                     *system + "/usr/include/c++"});
  llvm::append_range(command.arguments, headerArguments(*toolkit));
  if (runsClang(build)) command.arguments.emplace_back("-D__SMEMLINT_AS_CLANG__");
  llvm::append_range(command.arguments, argumentsForRealPyTorch(user.arguments, command.comesFromBuild));
  llvm::append_range(command.arguments, user.arguments);
  for (size_t at = 0; at + 1 < user.arguments.size(); at += 2)
    if (user.arguments[at] == "-D" || user.arguments[at] == "-U")
      command.macros.push_back(user.arguments[at] + user.arguments[at + 1]);
  return command;
}

} // namespace smemlint::cuda
