// Feeds any bytes to each parser that is ours.
#pragma once

#include <map>
#include <optional>
#include <string>

namespace smemlint {

/// Gives why the text was refused, if it was.
using TextReader = std::optional<std::string> (*)(const std::string& text);

/// By the name of its folder in `inputs/`.
const std::map<std::string, TextReader>& parsers();

} // namespace smemlint
