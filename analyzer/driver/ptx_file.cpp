#include "analyzer/driver/ptx_file.h"

#include "analyzer/input/ptx/module/module.h"
#include "analyzer/input/ptx/module/triton.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/phases.h"
#include "analyzer/model/source_error.h"
#include "analyzer/target/architecture.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace smemlint::driver {
namespace {

/// Also notes that the result rests on the file, or on its absence.
std::optional<std::string> readNoting(const std::string& path, const Settings& settings, Dependencies& dependencies) {
  if (uint64_t size = 0; !llvm::sys::fs::file_size(path, size)) sources::requireSize(path, size, settings.limits);
  auto bytes = sources::readBytes(path, settings.unsaved);
  if (!bytes) {
    dependencies.absent.insert(path);
    return std::nullopt;
  }
  dependencies.contents[path] = sources::hashOf(*bytes);
  return sources::convertToUtf8(*bytes).value_or(*bytes);
}

llvm::Expected<ptx::TritonLaunch> tritonLaunchFor(const project::Job& job, Dependencies& dependencies) {
  llvm::SmallString<128> name(job.source.path);
  llvm::sys::path::replace_extension(name, "json");
  const auto text = readNoting(name.str().str(), job.settings, dependencies);
  auto launch = text ? ptx::parseTritonLaunch(*text) : ptx::TritonLaunch();
  if (!launch) return errorAt({name.str().str(), 1, 1}, toString(launch.takeError()));
  return launch;
}

/// Profilers differ in spaces, in casts such as `(int)32`, and in how they write a truth value.
std::string plainArguments(std::string text) {
  static const llvm::Regex Noise(R"(\([^()]*\)| )");
  while (Noise.match(text)) text = Noise.sub("", text);
  static const std::array<std::pair<llvm::Regex, const char*>, 3> Spellings{
      {{llvm::Regex("([<,])true([,>])"), R"(\g<1>1\2)"},
       {llvm::Regex("([<,])false([,>])"), R"(\g<1>0\2)"},
       {llvm::Regex("([<,][0-9]+)[ul]+([,>])"), R"(\1\2)"}}};
  for (const auto& [spelling, plain] : Spellings)
    while (spelling.match(text)) text = spelling.sub(plain, text);
  return text;
}

bool isLaunchOf(const TracedLaunch& launch, const Kernel& kernel) {
  const std::string arguments = launch.templateArguments ? "<" + llvm::join(*launch.templateArguments, ",") + ">" : "";
  return plainArguments("::" + (launch.templateArguments ? kernel.name : kernel.name.substr(0, kernel.name.find('<'))))
      .ends_with(plainArguments("::" + launch.name + arguments));
}

/// The grid and the arguments are whatever a caller passes.
std::optional<Launch> launchOf(const ptx::Entry& entry, const ptx::TritonLaunch& triton) {
  if (!entry.block && !triton.threads) return std::nullopt;
  const auto unseen = [] { return hostVariable(HostOp::Unseen); };
  Launch launch{.location = entry.location,
                .grid = {unseen(), unseen(), unseen()},
                .sharedBytes = triton.sharedBytes ? hostConstant(*triton.sharedBytes) : unseen()};
  llvm::transform(entry.block.value_or(Dim3{triton.threads.value_or(1), 1, 1}), launch.block.begin(),
                  [](uint32_t extent) { return hostConstant(extent); });
  if (triton.clusterBlocks) launch.cluster = {*triton.clusterBlocks, 1, 1};
  const std::vector<Parameter>& parameters = entry.kernel.parameters;
  const bool knowsBoxes =
      std::cmp_equal(llvm::count_if(parameters, std::mem_fn(&Parameter::isTensorMap)), triton.boxBytes.size());
  auto box = triton.boxBytes.begin();
  for (const Parameter& parameter : parameters)
    launch.arguments.push_back(parameter.isTensorMap && knowsBoxes ? hostConstant(*box++) : unseen());
  return launch;
}

} // namespace

cuda::ParsedFile readPtxFile(project::Job& job) {
  const InPhase phase(Phase::Parse);
  const Settings& settings = job.settings;
  cuda::ParsedFile file{.context = std::make_unique<llvm::LLVMContext>()};
  file.context->setDiscardValueNames(true);
  const auto failed = [&](llvm::Error error) {
    file.errors.push_back(causeOf(std::move(error)));
    return std::move(file);
  };
  const std::string text = readNoting(job.source.path, settings, file.dependencies).value_or("");
  auto module = ptx::readModule(text, job.source.path, *file.context, {settings.limits, !settings.prove});
  if (!module) return failed(module.takeError());
  auto triton = tritonLaunchFor(job, file.dependencies);
  if (!triton) return failed(triton.takeError());

  job.command = {.architecture = settings.architecture ? job.command.architecture : module->architecture,
                 .namesArchitecture = true};
  // Their comments silence findings, and their lines are part of fingerprints.
  for (const std::string& source : module->sources)
    if (!module->index.isLibrary(source)) readNoting(source, settings, file.dependencies);
  for (const ptx::Entry& entry : module->entries) {
    // An autotuner leaves such variants in the cache. Their addresses would wrap around, and give false races.
    if (const uint64_t most = target::maxSharedBytes(job.command.architecture); triton->sharedBytes > most) {
      file.refused.push_back(
          {entry.location, fmt::format("'{}' needs {} bytes of shared memory, and {} has {}", entry.kernel.name,
                                       *triton->sharedBytes, job.command.architecture, most)});
      continue;
    }
    cuda::ParsedKernel& parsed = file.kernels.emplace_back(cuda::ParsedKernel{entry.kernel});
    llvm::copy_if(job.traced, std::back_inserter(parsed.traced),
                  [&](const TracedLaunch& each) { return isLaunchOf(each, entry.kernel); });
    // A trace may be of another variant of a Triton kernel.
    std::erase_if(parsed.traced, [&](const TracedLaunch& each) {
      return each.block != entry.block.value_or(each.block) ||
             (triton->sharedBytes && each.sharedBytes &&
              llvm::AbsoluteDifference<uint64_t>(*each.sharedBytes, *triton->sharedBytes) > each.rounding);
    });
    if (auto launch = parsed.traced.empty() ? launchOf(entry, *triton) : std::nullopt)
      parsed.launches.seen.push_back(std::move(*launch));
  }
  file.module = std::move(module->code);
  file.arrays = std::move(module->arrays);
  file.index = std::move(module->index);
  file.hasFunctions = true;
  return file;
}

} // namespace smemlint::driver
