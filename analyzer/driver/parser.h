// Parses one file again and again, with its headers precompiled where that pays.
#pragma once

#include "analyzer/driver/job.h"
#include "analyzer/frontend/parse.h"

namespace smemlint {

class Parser {
public:
  /// Takes up a preamble that the cache has.
  Parser(const Job& job, const Project& project);
  Parser(const Parser&) = delete;
  ~Parser();

  /// Costs a little more than one parse, unless there is a preamble already.
  void precompile(bool keepsInCache);

  ParsedFile parse(const Unsaved& unsaved, bool outlines) const;

private:
  void load();
  void store() const;

  const Job& job;
  const Project& project;
  std::string top; ///< The text that the preamble is made from.
  std::optional<Preamble> preamble;
  int descriptor = -1; ///< Of the preamble, which thus needs no temporary file and outlasts the cache's pruning.
};

} // namespace smemlint
