// Positions in the user's source text.
#pragma once

#include <compare>
#include <string>
#include <tuple>
#include <vector>

namespace smemlint::inline model {

/// Lines and columns count from 1, columns in bytes. Line 0 means that the position is not known.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  unsigned length = 0; ///< Bytes to underline. It takes no part in comparisons.

  bool operator==(const Location& other) const { return (*this <=> other) == 0; }
  std::strong_ordering operator<=>(const Location& other) const {
    return std::tie(file, line, column) <=> std::tie(other.file, other.line, other.column);
  }
};

inline bool isPython(std::string_view path) { return path.ends_with(".py"); }

/// Stands in asm text for the bare `%` of a register's name, which nvcc accepts and Clang does not.
constexpr char HiddenPercent = '`';

/// Where an inlined instruction came from.
struct Place {
  Location at;                   ///< The innermost frame that is the user's code.
  std::vector<Location> callers; ///< The user's calls that lead there, innermost first.
  Location statement;            ///< The start of the statement around `at`.
  Location library;              ///< The instruction's own position, when that lies in a system header.
  Location vendored;             ///< The innermost frame in a vendored library, if `at` is the user's call of that.
  Location ptx;                  ///< The instruction's own line, if the input is PTX and `at` lies in its source.
};

} // namespace smemlint::inline model
