#include "analyzer/driver/host_program.h"

#include "analyzer/host/device_variables.h"
#include "analyzer/host/find_launches.h"
#include "analyzer/host/linking.h"
#include "analyzer/input/sources/source_text.h"
#include "analyzer/lower/bystanders.h"
#include "analyzer/model/host_marks.h"
#include "analyzer/model/phases.h"
#include "analyzer/project/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace smemlint::driver {
namespace {

/// Besides the file itself. Each costs a parse.
constexpr size_t MaxParts = 12;

project::Job withHostView(project::Job job) {
  job.command.arguments.emplace_back(cuda::HostViewArgument);
  return job;
}

/// By their names on the host. Other files are not worth a parse for kernels in which no rule could find anything.
std::set<std::string> kernelsThatMatter(const cuda::ParsedFile& file, const project::Job& job) {
  lower::Bystanders bystanders(file.index, file.brokenFunctions);
  // Looking changes the code, and later steps need it as it was generated.
  const auto copy = llvm::CloneModule(*file.module);
  std::set<std::string> names;
  for (const cuda::ParsedKernel& each : file.kernels)
    if (!each.error && job.selection.kernels.match(each.kernel.plainName) &&
        (job.selection.followsGlobalMemory() || !bystanders.hintsOf(each.kernel, *copy)))
      names.insert(mark::hostNameOf(each.kernel.mangled));
  return names;
}

/// Which files a program is made of, as far as that has been asked.
class Search {
public:
  Search(sources::Neighbours& neighbours, Dependencies& dependencies, const std::string& file)
      : neighbours(neighbours), names(dependencies.sought) {
    taken.insert(sources::realPathOf(file));
  }

  /// Gives the files that are new. `sources` are those that the linkage is of.
  std::vector<std::string> usersOf(const host::Linkage& linkage, const std::vector<std::string>& sources) {
    std::vector<std::string> found;
    for (const auto& [part, exported] : linkage.exported)
      for (const std::string& name : exported) {
        names.insert(name);
        for (const std::string& user : distinctFirst(neighbours.usersOf(name, sources[part], linkage.hasMain)))
          if (!taken.contains(user) && neighbours.areOfOnePattern(user, sources[part]))
            leftOut = name;
          else
            take(user, name, found);
      }
    for (const std::string& name : linkage.sharedInline) {
      names.insert(name);
      for (const std::string& user : neighbours.sharersOf(name)) take(user, name, found);
    }
    return found;
  }

  std::vector<std::string> definersOf(const std::set<std::string>& wanted) {
    std::vector<std::string> found;
    for (const std::string& name : wanted) {
      names.insert(name);
      for (const std::string& definer : neighbours.definersOf(name)) take(definer, "", found);
    }
    return found;
  }

  /// A file in sight that does not name a launcher cannot call it, and need not be parsed.
  std::optional<std::string> missingAmong(const host::Linkage& linkage) {
    if (leftOut) return "a file that uses '" + *leftOut + "'";
    for (const std::string& name : linkage.undefined) {
      names.insert(name);
      if (neighbours.definersOf(name).empty()) return "the file that defines '" + name + "'";
    }
    return std::nullopt;
  }

private:
  /// Where not all can be read, files of one pattern must not crowd out the others.
  std::vector<std::string> distinctFirst(const std::vector<std::string>& users) {
    if (users.size() <= MaxParts) return users;
    std::vector<std::string> distinct;
    std::vector<std::string> rest;
    for (const std::string& user : users) {
      const auto isAlike = [&](const std::string& other) { return neighbours.areOfOnePattern(user, other); };
      (llvm::any_of(distinct, isAlike) ? rest : distinct).push_back(user);
    }
    llvm::append_range(distinct, rest);
    return distinct;
  }

  void take(const std::string& source, const std::string& launcher, std::vector<std::string>& found) {
    if (taken.contains(source)) return;
    if (taken.size() <= MaxParts) found.push_back(*taken.insert(source).first);
    if (!taken.contains(source) && !launcher.empty()) leftOut = launcher;
  }

  sources::Neighbours& neighbours;
  std::set<std::string>& names;
  std::set<std::string> taken;
  std::optional<std::string> leftOut; ///< A launcher with a user that was not read.
};

} // namespace

HostLinker::HostLinker(const project::Job& job, const sources::Project& project, const Parser* parser)
    : job(job), project(project), parser(parser), neighbours(job.source.path, job.settings.unsaved),
      databases(job.settings.database), hostJob(withHostView(job)) {}

std::optional<project::Job> HostLinker::jobFor(const std::string& source) {
  auto flags = llvm::expectedToOptional(databases.hostFlagsFor(source));
  auto command = flags
                     ? llvm::expectedToOptional(cuda::compileCommand(job.settings, flags->front(), job.configuredFlags))
                     : std::nullopt;
  if (!command) return std::nullopt;
  for (const std::string& flag : job.command.chosen) command->choose(flag);
  return withHostView({.source = {project::displayPath(source, job.source.path), job.source.folder},
                       .command = std::move(*command),
                       .settings = job.settings});
}

// Such a file is read in one way only, so a proof may not rely on what it passes.
std::optional<std::string> HostLinker::otherBuildAmong(llvm::ArrayRef<std::string> others) {
  for (const std::string& source : others) {
    std::set<std::vector<std::string>> macros;
    for (const auto& build :
         llvm::expectedToOptional(databases.hostFlagsFor(source)).value_or(std::vector<cuda::BuildFlags>{}))
      if (auto command = llvm::expectedToOptional(cuda::compileCommand(job.settings, build, job.configuredFlags)))
        macros.insert(std::move(command->macros));
    if (macros.size() > 1 || (!source.ends_with(".cu") && neighbours.mentions(source, "__CUDACC__")))
      return "another build of '" + project::displayPath(source, job.source.path) + "'";
  }
  return std::nullopt;
}

const HostLinker::Part& HostLinker::partOf(const std::string& source, const Unsaved& unsaved) {
  const auto [entry, added] = parts.try_emplace(source);
  Part& part = entry->second;
  const auto own = added || sources::isAnyEdited(part.dependencies.contents, unsaved) ? jobFor(source) : std::nullopt;
  if (!own) return part;
  const auto cached = job.settings.cacheFolder ? std::optional(project::CacheEntry::ofHostCode(*own)) : std::nullopt;
  if (auto stored = cached ? cached->load(project, unsaved) : std::nullopt)
    return part = {std::move(stored->value), std::move(stored->dependencies)};
  auto parsed = parser ? parser->parseHostView(*own, unsaved) : std::nullopt;
  if (!parsed)
    parsed = cuda::parse(own->source.path, own->command.arguments, project,
                         {.unsaved = unsaved, .skipsKernels = true, .limits = job.settings.limits});
  part = {parsed->host ? host::bitcodeOf(*parsed->host) : "", std::move(parsed->dependencies)};
  if (cached) cached->store(part.bitcode, part.dependencies);
  return part;
}

std::string HostLinker::ownHostView(const Unsaved& unsaved, Dependencies& dependencies) {
  // A second call verifies a fix, and more will follow.
  const bool repeats = hostParser.has_value();
  if (!repeats) hostParser.emplace(hostJob, project);
  if (repeats || job.settings.expectsEdits) hostParser->precompile(job.settings.expectsEdits);
  auto parsed = parser && !job.settings.expectsEdits ? parser->parseHostView(hostJob, unsaved) : std::nullopt;
  if (!parsed) parsed = hostParser->parse({unsaved});
  dependencies.add(parsed->dependencies);
  return parsed->host ? host::bitcodeOf(*parsed->host) : "";
}

uint64_t HostLinker::digestOf(const std::set<std::string>& names) {
  std::string all;
  for (const std::string& source : neighbours.mentioning(names)) {
    const auto own = jobFor(source);
    all += std::to_string(neighbours.hashOf(source)) + (own ? llvm::join(own->command.arguments, " ") : "");
    if (job.settings.prove) all += otherBuildAmong(source).value_or("");
  }
  return all.empty() ? 0 : sources::hashOf(all);
}

void HostLinker::addLaunches(cuda::ParsedFile& file, const Unsaved& unsaved) {
  const InPhase phase(Phase::Host);
  if (!file.module || file.kernels.empty()) return;
  host::HostProgram program{.mattering = kernelsThatMatter(file, job),
                            .architecture =
                                job.command.namesArchitecture ? std::optional(job.command.architecture) : std::nullopt,
                            .forProofs = job.settings.prove};
  if (file.hostReadsOtherText && !program.mattering.empty())
    file.host = host::moduleIn(ownHostView(unsaved, file.dependencies), *file.context);
  std::vector<Kernel*> kernels;
  for (cuda::ParsedKernel& each : file.kernels) {
    kernels.push_back(&each.kernel);
    if (each.error || !job.selection.kernels.match(each.kernel.plainName)) continue;
    program.kernels[mark::hostNameOf(each.kernel.mangled)] = &each.kernel;
    if (each.isOffered) program.offered.insert(mark::hostNameOf(each.kernel.mangled));
    if (each.isLocal) program.local.insert(mark::hostNameOf(each.kernel.mangled));
    if (!file.host) each.launches.unseen = {each.kernel.location, "the host's code could not be compiled"};
  }
  if (!file.host) return host::exposeDeviceVariables(*file.module, nullptr, file.variables, kernels);

  Search search(neighbours, file.dependencies, job.source.path);
  std::vector<std::string> sources{sources::realPathOf(job.source.path)};
  std::vector<std::string> bitcodes;
  host::HostLaunches found;
  for (size_t known = 0; std::exchange(known, sources.size()) != sources.size();) {
    const auto linked = host::link(*file.host, bitcodes);
    const host::Linkage linkage = host::linkageOf(*linked, program);
    std::vector<std::string> more = search.usersOf(linkage, sources);
    if (more.empty()) {
      program.missingPart = search.missingAmong(linkage);
      if (!program.missingPart && program.forProofs)
        program.missingPart = otherBuildAmong(llvm::ArrayRef(sources).drop_front());
      host::exposeDeviceVariables(*file.module, linked.get(), file.variables, kernels);
      program.findsDefinitions = [&](const std::set<std::string>& wanted) {
        return !program.mattering.empty() && !(more = search.definersOf(wanted)).empty();
      };
      found = host::findLaunches(*linked, program);
    }
    for (const std::string& source : more) {
      const Part& part = partOf(source, unsaved);
      file.dependencies.add(part.dependencies);
      bitcodes.push_back(part.bitcode);
      sources.push_back(source);
    }
  }
  for (cuda::ParsedKernel& each : file.kernels)
    each.launches = std::move(found.byKernel[mark::hostNameOf(each.kernel.mangled)]);
  file.host.reset();
}

void HostLinker::addOwnLaunches(cuda::ParsedFile& file) {
  addLaunches(file, job.settings.unsaved);
  for (const DeviceVariable& variable : file.variables)
    if (const auto* code = file.module ? file.module->getNamedGlobal(variable.name) : nullptr;
        code && code->hasAttribute(mark::HostWrites))
      writtenByHost[variable.hostName] = code->getAttribute(mark::HostWrites).getValueAsString();
}

void HostLinker::carryLaunches(const cuda::ParsedFile& from, cuda::ParsedFile& to, const Drafts& drafts) const {
  for (const DeviceVariable& variable : to.variables)
    if (auto* code = to.module ? to.module->getNamedGlobal(variable.name) : nullptr;
        code && writtenByHost.contains(variable.hostName))
      code->addAttribute(mark::HostWrites, writtenByHost.at(variable.hostName));
  std::map<std::string, const cuda::ParsedKernel*> earlier;
  for (const cuda::ParsedKernel& each : from.kernels) earlier[mark::hostNameOf(each.kernel.mangled)] = &each;
  const auto move = [&](Location& at) {
    if (const auto draft = drafts.find(at.file); draft != drafts.end()) at.line = draft->second.currentLineOf(at.line);
  };
  for (cuda::ParsedKernel& each : to.kernels) {
    const auto same = earlier.find(mark::hostNameOf(each.kernel.mangled));
    if (same == earlier.end()) continue;
    const Kernel& kernel = same->second->kernel;
    llvm::copy_if(kernel.parameters, std::back_inserter(each.kernel.parameters),
                  [](const Parameter& parameter) { return !parameter.variable.empty(); });
    each.kernel.tables = kernel.tables;
    each.launches = same->second->launches;
    for (Launch& launch : each.launches.seen) move(launch.location);
    if (each.launches.unseen) move(each.launches.unseen->location);
  }
}

} // namespace smemlint::driver
