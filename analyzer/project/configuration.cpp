#include "analyzer/project/configuration.h"

#include "analyzer/input/sources/project.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/model/sorting.h"
#include "analyzer/model/values.h"
#include "analyzer/project/selection.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include <set>

namespace smemlint::project {
namespace {

namespace yaml = llvm::yaml;
using llvm::StringRef;

constexpr StringRef Version = "1";

/// After the first problem, the rest is only skipped.
class Reader {
public:
  Reader(const std::string& path, StringRef text) : path(path), stream(text, sources) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic& diagnostic, void* self) {
          static_cast<Reader*>(self)->fail(diagnostic.getLineNo(), diagnostic.getMessage().str());
        },
        this);
  }

  llvm::Expected<Configuration> read() {
    result.folder = result.flags.directory = llvm::sys::path::parent_path(sources::realPathOf(path));
    for (yaml::Document& document : stream)
      forEachKey(document.getRoot(),
                 {"version", "checks", "severities", "min-waste", "architecture", "flags", "exclude", "kernels"},
                 [&](const std::string& key, yaml::Node& value) { readKey(key, value); });
    if (!problem.empty()) return llvm::createStringError(problem);
    return std::move(result);
  }

private:
  void fail(int line, const std::string& message) {
    if (problem.empty()) problem = fmt::format("{}:{}: {}", path, line, message);
  }

  void fail(const yaml::Node& node, const std::string& message) {
    const llvm::SMLoc at = node.getSourceRange().Start;
    fail(at.isValid() && sources.FindBufferContainingLoc(at) != 0 ? static_cast<int>(sources.FindLineNumber(at)) : 1,
         message);
  }

  std::string textOf(yaml::Node& node) {
    llvm::SmallString<64> storage;
    if (const auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(&node)) return scalar->getValue(storage).str();
    if (const auto* block = llvm::dyn_cast<yaml::BlockScalarNode>(&node)) return block->getValue().str();
    fail(node, "a single value is expected here");
    return "";
  }

  /// One value counts as a list of one.
  std::vector<std::string> listOf(yaml::Node& node) {
    auto* list = llvm::dyn_cast<yaml::SequenceNode>(&node);
    if (!list) return llvm::isa<yaml::NullNode>(node) ? std::vector<std::string>() : std::vector{textOf(node)};
    std::vector<std::string> items;
    for (yaml::Node& item : *list) items.push_back(textOf(item));
    return items;
  }

  /// With no `keys`, any is allowed.
  void forEachKey(yaml::Node* node, const std::vector<StringRef>& keys,
                  llvm::function_ref<void(const std::string&, yaml::Node&)> visit) {
    if (!node || llvm::isa<yaml::NullNode>(node)) return;
    auto* mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (!mapping) return fail(*node, "keys with values are expected here");
    std::set<std::string> seen;
    for (yaml::KeyValueNode& entry : *mapping) {
      yaml::Node* name = entry.getKey();
      if (!name) return;
      const std::string key = textOf(*name);
      if (!keys.empty() && !llvm::is_contained(keys, key))
        fail(*name, fmt::format("'{}' is unknown here; did you mean '{}'?", key, nearestOf(keys, key).str()));
      if (!seen.insert(key).second) fail(*name, "'" + key + "' is given twice");
      if (yaml::Node* value = entry.getValue(); value && problem.empty()) visit(key, *value);
    }
  }

  void checkGlob(const yaml::Node& node, const std::string& text) {
    if (auto glob = llvm::GlobPattern::create(text); !glob)
      fail(node, "'" + text + "' is no glob: " + toString(glob.takeError()));
  }

  void readKey(const std::string& key, yaml::Node& value) {
    if (key == "version") {
      if (const std::string version = textOf(value); version != Version)
        fail(value, fmt::format("its version is {}, and this smemlint reads only {}", version, Version.str()));
    } else if (key == "checks") {
      result.checks = llvm::join(listOf(value), ",");
      if (auto rules = selectRules(result.checks); !rules) fail(value, toString(rules.takeError()));
    } else if (key == "severities") {
      forEachKey(&value, ruleIds(), [&](const std::string& rule, yaml::Node& name) {
        const auto* severity = std::ranges::find(SeverityNames, textOf(name));
        if (severity == SeverityNames.end()) return fail(name, "a severity is note, warning or error");
        result.severities[rule] = static_cast<Severity>(severity - SeverityNames.begin());
      });
    } else if (key == "min-waste") {
      if (!llvm::to_float(textOf(value), result.minWaste.emplace()) || !isPercentage(*result.minWaste))
        fail(value, "min-waste is a percentage from 0 to 100");
    } else if (key == "architecture") {
      result.architecture = textOf(value);
      if (!isArchitecture(*result.architecture)) fail(value, "an architecture is of the form sm_90, sm_90a or sm_100f");
    } else if (key == "flags") {
      if (!llvm::isa<yaml::SequenceNode, yaml::NullNode>(value))
        fail(value, "flags are a list, as in [-Iinclude, -DN=4]");
      result.flags.words = listOf(value);
    } else if (key == "exclude") {
      result.excluded = listOf(value);
      for (const std::string& glob : result.excluded) checkGlob(value, glob);
    } else {
      forEachKey(&value, {}, [&](const std::string& kernels, yaml::Node& launch) {
        checkGlob(launch, kernels);
        result.launches.emplace_back(kernels, launchIn(launch));
      });
    }
  }

  Annotation launchIn(yaml::Node& node) {
    Annotation launch{.location = {.file = path}};
    forEachKey(&node, {"block", "shared-bytes", "args"}, [&](const std::string& key, yaml::Node& value) {
      if (key == "block") {
        launch.block = parseBlock(llvm::join(listOf(value), ","));
        if (!launch.block || !isLaunchable(*launch.block))
          fail(value, "a block is [X, Y, Z], with 1 to 1024 threads and Z at most 64");
      } else if (key == "shared-bytes") {
        if (!llvm::to_integer(textOf(value), launch.sharedBytes.emplace(), 10)) fail(value, "a size is a whole number");
      } else {
        forEachKey(&value, {}, [&](const std::string& name, yaml::Node& given) {
          const auto number = parseNumber(textOf(given));
          if (!number) return fail(given, "the value of '" + name + "' is no number");
          launch.arguments[name] = *number;
        });
      }
    });
    return launch;
  }

  const std::string& path;
  llvm::SourceMgr sources;
  yaml::Stream stream;
  Configuration result;
  std::string problem;
};

std::string fileAbove(const std::string& source) {
  for (const std::string& folder : foldersAbove(source))
    if (const std::string file = folder + "/.smemlint"; llvm::sys::fs::is_regular_file(file)) return file;
  return "";
}

std::string spelledPathOf(const std::string& path) {
  llvm::SmallString<256> spelled(path);
  llvm::sys::path::make_absolute(sources::realPathOf("."), spelled);
  llvm::sys::path::remove_dots(spelled, true);
  return spelled.str().str();
}

} // namespace

std::vector<std::string> foldersAbove(const std::string& source) {
  const std::string real = sources::realPathOf(source);
  const std::string spelled = spelledPathOf(source);
  std::vector<std::string> folders;
  for (const std::string& path : {real, spelled})
    for (StringRef folder = llvm::sys::path::parent_path(path); !folder.empty();
         folder = llvm::sys::path::parent_path(folder))
      if (!llvm::is_contained(folders, folder)) folders.push_back(folder.str());
  // What lies above both paths is furthest.
  sortStably(folders,
             [&](const std::string& each) { return sources::liesIn(real, each) && sources::liesIn(spelled, each); });
  return folders;
}

bool Configuration::excludes(const std::string& path) const {
  if (excluded.empty()) return false;
  const std::array paths{sources::realPathOf(path), spelledPathOf(path)};
  return llvm::any_of(excluded, [&](StringRef text) {
    text = llvm::sys::path::remove_leading_dotslash(text).rtrim('/');
    const auto glob = cantFail(llvm::GlobPattern::create(text));
    for (StringRef relative : paths)
      if (relative.consume_front(folder + "/"))
        for (; !relative.empty(); relative = llvm::sys::path::parent_path(relative))
          if (glob.match(relative)) return true;
    const std::string named = folder + "/" + text.str();
    return llvm::sys::fs::is_symlink_file(named) && sources::liesIn(paths[0], sources::realPathOf(named));
  });
}

Settings Configuration::under(Settings settings) const {
  if (!checks.empty()) settings.checks = checks + "," + settings.checks;
  if (!settings.architecture) settings.architecture = architecture;
  if (!settings.minWaste) settings.minWaste = minWaste;
  settings.severities.insert(severities.begin(), severities.end());
  llvm::append_range(settings.launches, launches);
  return settings;
}

llvm::Expected<Configuration> readConfiguration(const std::string& path, StringRef text) {
  return Reader(path, text).read();
}

llvm::Expected<const Configuration&> Configurations::forSource(const std::string& path) {
  const std::string file = enabled ? given.value_or(fileAbove(path)) : "";
  if (file.empty() || loaded.contains(file)) return loaded[file];
  if (!sources::readBytes(file)) return llvm::createStringError("cannot read the configuration file '" + file + "'");
  auto configuration = readConfiguration(file, sources::readSource(file));
  if (!configuration) return configuration.takeError();
  return loaded[file] = std::move(*configuration);
}

bool Configurations::excludes(const std::string& path) const {
  return llvm::any_of(loaded, [&](const auto& entry) { return entry.second.excludes(path); });
}

} // namespace smemlint::project
