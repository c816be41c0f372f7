// Parses one file again and again, without reading its headers each time.
#pragma once

#include "analyzer/driver/packing.h"
#include "analyzer/driver/process_copy.h"
#include "analyzer/input/cuda/parse.h"
#include "analyzer/project/job.h"

namespace smemlint::driver {

class Parser {
public:
  /// Takes up a preamble that the cache has.
  Parser(const project::Job& job, const sources::Project& project);
  Parser(const Parser&) = delete;
  ~Parser();

  /// Costs a little more than one parse, unless there is a preamble already.
  void precompile(bool keepsInCache);

  cuda::ParsedFile parse(const Reparse& request) const;
  /// Parses the job's own text, and prepares for the two below.
  cuda::ParsedFile parseFirst();
  /// Resumes the first parse with another job's file, or with the host's view of its own. Nothing if it cannot.
  std::optional<cuda::ParsedFile> parseHostView(const project::Job& other, const Unsaved& unsaved) const;
  /// Resumes the first parse from before the edits, or else precompiles what comes before the first edited header.
  cuda::ParsedFile parseEdited(const Reparse& request);

private:
  /// Gives the path of an empty file in memory, which replaces the earlier one.
  std::optional<std::string> newFile();
  void load();
  cuda::ParseOptions optionsFor(const Reparse& request) const;
  void prepareFor(const Unsaved& edited);
  void precompileUpTo(unsigned lines);
  bool hasEditedHeader(const Unsaved& unsaved) const;
  void store() const;

  const project::Job& job;
  const sources::Project& project;
  std::string top; ///< The text that the preamble is made from.
  std::optional<cuda::Preamble> preamble;
  /// Of the preamble, which thus needs no temporary file and outlasts the cache's pruning.
  std::optional<int> descriptor;
  // Made at the pauses of the first parse.
  std::unique_ptr<ProcessCopy> beforeFile;
  std::vector<std::unique_ptr<ProcessCopy>> beforeDeviceCode;
};

} // namespace smemlint::driver
