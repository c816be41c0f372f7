// The hashes by which GitHub's code scanning follows an alert from one commit to the next.
#pragma once

#include <string>
#include <vector>

namespace smemlint::report {

/// The `primaryLocationLineHash` of each line, as GitHub's upload action computes it. None if the file cannot be read.
std::vector<std::string> lineHashesOf(const std::string& path);

} // namespace smemlint::report
