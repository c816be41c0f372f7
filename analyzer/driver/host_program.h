// Gives a file's kernels their launches, from its host code and that of the files which it is linked with.
#pragma once

#include "analyzer/driver/parser.h"
#include "analyzer/input/sources/neighbours.h"
#include "analyzer/model/draft.h"

namespace smemlint::driver {

class HostLinker {
public:
  /// `parser` has parsed the file, and may spare the other parses CUDA's headers.
  HostLinker(const project::Job& job, const sources::Project& project, const Parser* parser = nullptr);

  /// Also adds what it has read to the file's dependencies.
  void addLaunches(cuda::ParsedFile& file, const Unsaved& unsaved);
  /// The same for the text that the job has.
  void addOwnLaunches(cuda::ParsedFile& file);
  /// For a version that differs only in device code from the one that got its own launches.
  void carryLaunches(const cuda::ParsedFile& from, cuda::ParsedFile& to, const Drafts& drafts) const;

  /// Changes with what a search for the rest of the program finds under these names.
  uint64_t digestOf(const std::set<std::string>& names);

private:
  /// Another file's host IR.
  struct Part {
    std::string bitcode; ///< Empty if it gave none.
    Dependencies dependencies;
  };

  std::string ownHostView(const Unsaved& unsaved, Dependencies& dependencies);
  std::optional<project::Job> jobFor(const std::string& source);
  std::optional<std::string> otherBuildAmong(llvm::ArrayRef<std::string> others);
  const Part& partOf(const std::string& source, const Unsaved& unsaved);

  const project::Job& job;
  const sources::Project& project;
  const Parser* parser;
  sources::Neighbours neighbours;
  cuda::Databases databases;
  project::Job hostJob;
  std::optional<Parser> hostParser;
  std::map<std::string, Part> parts;
  std::map<std::string, std::string> writtenByHost; ///< Each variable's `mark::HostWrites`.
};

} // namespace smemlint::driver
