#include "analyzer/driver/dump_ir.h"

#include "analyzer/driver/ptx_file.h"
#include "analyzer/driver/traced_launches.h"
#include "analyzer/driver/variants.h"
#include "analyzer/ir/text/text.h"
#include "analyzer/lower/lower.h"
#include "analyzer/project/plan.h"
#include "analyzer/project/workers.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace smemlint::driver {
namespace {

using Json = nlohmann::json;

struct Dump {
  std::string text;
  std::vector<std::string> failures;
  size_t kernels = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dump, text, failures, kernels)

llvm::Expected<std::string> textOf(const cuda::ParsedKernel& parsed, lower::Lowerer& lowerer, View view) {
  if (parsed.error) return errorAt(parsed.error->location, parsed.error->message);
  auto lowered = lowerer.lower(parsed.kernel);
  if (!lowered) return lowered.takeError();
  if (lowered->trivial) return "# It reaches neither shared memory nor a barrier.\n";
  return ir::print({lowered->arrays, view == View::AsWritten ? lowered->asWritten : lowered->asCompiled});
}

void addTo(Dump& dump, const project::Job& job, const cuda::ParsedFile& file, View view) {
  for (const Related& error : file.errors)
    dump.failures.push_back(fmt::format("{}:{}: {}", error.location.file, error.location.line, error.message));
  if (!file.module) return;
  lower::Lowerer lowerer({*file.module, file.index, file.arrays, file.brokenFunctions}, job.settings.limits);
  for (const cuda::ParsedKernel& parsed : file.kernels) {
    if (!job.selection.kernels.match(parsed.kernel.plainName)) continue;
    ++dump.kernels;
    const std::string title =
        fmt::format("{}:{}: {}", parsed.kernel.location.file, parsed.kernel.location.line, parsed.kernel.name);
    if (auto text = textOf(parsed, lowerer, view))
      dump.text += fmt::format("# {}\n{}\n", title, *text);
    else
      dump.failures.push_back(title + ": " + toString(text.takeError()));
  }
}

Dump dumpOf(project::Job job, View view) {
  Dump dump;
  if (project::isPtxName(job.source.path))
    addTo(dump, job, readPtxFile(job), view);
  else
    forEachVariant(job, sources::Project(job.source.folder), Precompiling::WhenNeeded,
                   [&](const Reading& reading) { addTo(dump, reading.job, reading.parsed, view); });
  return dump;
}

} // namespace

llvm::Error dumpIr(const std::vector<std::string>& inputs, const Settings& settings, View view, std::string& text) {
  auto plan = planWithTrace(inputs, settings);
  if (!plan) return plan.takeError();
  std::vector<Dump> dumps(plan->jobs.size());
  project::runInWorkers(
      dumps.size(), 1, {settings.timeLimit, settings.limits.memory},
      [&](size_t job) {
        std::string bytes;
        Json::to_cbor(dumpOf(plan->jobs[job], view), bytes);
        return bytes;
      },
      [&](size_t job, llvm::Expected<std::string> bytes) {
        dumps[job] = bytes ? Json::from_cbor(*bytes).get<Dump>()
                           : Dump{.failures = {plan->jobs[job].source.path + ": " + toString(bytes.takeError())}};
      });

  llvm::Error failures = llvm::Error::success();
  const auto fail = [&](const std::string& why) {
    failures = llvm::joinErrors(std::move(failures), llvm::createStringError(why));
  };
  for (const FileReport& file : plan->rest.files)
    for (const Related& error : file.errors) fail(file.path + ": " + error.message);
  size_t kernels = 0;
  for (const Dump& dump : dumps) {
    text += dump.text;
    kernels += dump.kernels;
    llvm::for_each(dump.failures, fail);
  }
  if (kernels == 0 && !failures) fail("--dump-ir: no kernel was found whose name matches '" + settings.kernels + "'");
  return failures;
}

} // namespace smemlint::driver
