// Parses one file again and again, with its headers precompiled where that pays.
#pragma once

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

  /// Before the first of several parses of edited text. What it precompiles ends before the first edited header.
  void prepareFor(const Unsaved& edited);

  /// Besides the device code.
  struct Wanted {
    bool outline = false;
    bool hostCode = true;
  };
  cuda::ParsedFile parse(const Unsaved& unsaved, Wanted wanted) const;

private:
  /// Gives the path of an empty file in memory, which replaces the earlier one.
  std::optional<std::string> newFile();
  void load();
  void precompileUpTo(unsigned lines);
  bool hasEditedHeader(const Unsaved& unsaved) const;
  void store() const;

  const project::Job& job;
  const sources::Project& project;
  std::string top; ///< The text that the preamble is made from.
  std::optional<cuda::Preamble> preamble;
  /// Of the preamble, which thus needs no temporary file and outlasts the cache's pruning.
  std::optional<int> descriptor;
};

} // namespace smemlint::driver
