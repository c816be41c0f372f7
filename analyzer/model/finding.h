// What a rule reports.
#pragma once

#include "analyzer/model/facts.h"

namespace smemlint {

enum class Severity : uint8_t { Note, Warning, Error };

constexpr std::array SeverityNames{"note", "warning", "error"};

constexpr std::string_view nameOf(Severity severity) { return SeverityNames[static_cast<size_t>(severity)]; }

struct Related {
  Location location;
  std::string message;

  auto operator<=>(const Related&) const = default;
};

struct ConflictSize {
  unsigned ways = 1;
  Wavefronts wavefronts;
  bool writes = false;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Warning;
  std::string kernel;
  std::vector<std::string> alsoIn; ///< Other kernels with the same finding at the same place.
  Location location;
  std::string message;
  std::vector<Related> related;
  std::optional<ConflictSize> conflict;
};

} // namespace smemlint
