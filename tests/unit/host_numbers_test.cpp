// The host's arithmetic against the C library's, on seeded operands.
#include "analyzer/model/host_expression.h"
#include "tests/unit/catch.h"

#include <cmath>
#include <random>

namespace smemlint {
namespace {

/// Whole numbers of every size, and their nearest neighbours.
Number operandFrom(std::mt19937_64& random) {
  const Number whole = random() >> (random() % 64);
  const std::array choices{whole, whole + 0.5L, std::nextafter(whole, 0.0L), std::nextafter(whole, HUGE_VALL)};
  return choices[random() % choices.size()] * (random() % 2 == 0 ? 1 : -1);
}

TEST_CASE("host numbers round and divide as the C library does") {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the test must repeat.
  for (unsigned round = 0; round < 5000; ++round) {
    const Number a = operandFrom(random);
    const Number b = operandFrom(random);
    const int shift = static_cast<int>(random() % 64);
    CAPTURE(a, b, shift);
    REQUIRE(applyHost(HostOp::Truncate, 0, a, 0) == std::trunc(a));
    REQUIRE(applyHost(HostOp::Floor, 0, a, 0) == std::floor(a));
    REQUIRE(applyHost(HostOp::Ceiling, 0, a, 0) == std::ceil(a));
    REQUIRE(applyHost(HostOp::ShiftLeft, 0, a, shift) == std::ldexp(a, shift));
    REQUIRE(applyHost(HostOp::ShiftRight, 0, a, shift) == std::floor(std::ldexp(a, -shift)));
    if (b != 0) REQUIRE(applyHost(HostOp::Remainder, 0, a, b) == std::fmod(a, b));
  }
}

} // namespace
} // namespace smemlint
