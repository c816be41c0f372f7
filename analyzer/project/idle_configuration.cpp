#include "analyzer/project/idle_configuration.h"

#include "analyzer/project/configuration.h"
#include "analyzer/project/inputs.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>

namespace smemlint::project {
namespace {

using llvm::StringRef;

constexpr std::array Misnomers{"/.smemlint.yaml", "/.smemlint.yml", "/.smemlint.json", "/.smemlint.toml",
                               "/.smemlintrc",    "/smemlint.yaml", "/smemlint.yml",   "/smemlint.toml"};

void addMisnamedFiles(const Report& report, std::set<std::string>& messages) {
  std::set<std::string> folders;
  for (const FileReport& file : report.files)
    for (const std::string& folder : foldersAbove(file.path)) {
      folders.insert(folder);
      if (llvm::sys::fs::is_regular_file(folder + "/.smemlint")) break;
    }
  for (const std::string& folder : folders)
    for (const char* name : Misnomers)
      if (llvm::sys::fs::is_regular_file(folder + name))
        messages.insert(fmt::format("'{}' is not read; name it '.smemlint', or give it with --config",
                                    displayPath(folder + name, "")));
}

/// A report has only the name with its scope and template arguments.
std::string plainNameIn(StringRef name) {
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    depth += c == '<' ? 1 : 0;
    if (depth == 0) plain += c;
    depth -= c == '>' && depth > 0 ? 1 : 0;
  }
  return plain.substr(plain.rfind(':') + 1);
}

void addIdleLaunches(const Configuration& configuration, const std::vector<Kernel>& kernels,
                     std::set<std::string>& messages) {
  for (const auto& [text, launch] : configuration.launches) {
    const auto glob = cantFail(llvm::GlobPattern::create(text));
    const auto own = llvm::make_filter_range(kernels, [&](const Kernel& each) { return glob.match(each.plainName); });
    const std::string where = fmt::format("{}: kernels: '{}'", displayPath(launch.location.file, ""), text);
    if (own.empty()) {
      messages.insert(where + " matches no kernel in these files; it is compared with the name without scope and "
                              "template arguments");
      continue;
    }
    for (const std::string& name : llvm::make_first_range(launch.arguments))
      if (llvm::all_of(own, [&](const Kernel& each) {
            return !each.mangled.empty() && std::ranges::count(each.parameters, name, &Parameter::name) == 0;
          }))
        messages.insert(fmt::format("{} has no parameter named '{}'", where, name));
  }
}

} // namespace

std::set<std::string> findIdleConfiguration(const Report& report, const Settings& settings) {
  std::set<std::string> messages;
  if (settings.readsConfiguration && !settings.configuration) addMisnamedFiles(report, messages);
  if (settings.shard || settings.kernels != "*") return messages;

  std::map<std::string, std::vector<Kernel>> bySource;
  for (const KernelReport& entry : report.kernels)
    bySource[entry.source].emplace_back(entry.kernel).plainName = plainNameIn(entry.kernel.name);
  Configurations configurations(settings);
  std::map<const Configuration*, std::vector<Kernel>> kernels;
  for (const FileReport& file : report.files) {
    auto configuration = configurations.forSource(file.path);
    if (llvm::errorToBool(configuration.takeError()) || file.status == Status::Failed) continue;
    std::vector<Kernel>& own = kernels[&*configuration];
    llvm::append_range(own, bySource[file.path]);
    for (const Skipped& code : file.skipped) own.push_back({.plainName = plainNameIn(code.name)});
  }
  for (const auto& [configuration, own] : kernels) addIdleLaunches(*configuration, own, messages);
  return messages;
}

} // namespace smemlint::project
