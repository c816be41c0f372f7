// libFuzzer's entry point. SMEMLINT_FUZZ names the parser.
#include "tests/fuzz/parsers.h"

#include <cstdint>
#include <cstdlib>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const name = std::getenv("SMEMLINT_FUZZ");
  static const smemlint::TextReader read = smemlint::parsers().at(name ? name : "");
  if (const auto refusal = read(std::string(data, data + size)); refusal && refusal->empty()) std::abort();
  return 0;
}
