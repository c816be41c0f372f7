// What is known of the host's variables at one point of its code.
#pragma once

#include "analyzer/model/host_expression.h"

#include <clang/AST/Decl.h>

#include <map>

namespace smemlint {

/// An object's scalars by byte offset. One that is absent is unknown.
using HostValue = std::map<uint64_t, HostExpression>;

HostValue select(const HostExpression& condition, const HostValue& whenTrue, const HostValue& whenFalse);

struct HostState {
  /// A function's own declaration holds its result.
  std::map<const clang::Decl*, HostValue> variables;
  std::vector<HostExpression> guards;
  bool reachable = true;

  void assume(const HostExpression& condition);

  /// Joins two paths. Variables that differ become selections on the guards of this one.
  void merge(HostState other);
};

} // namespace smemlint
