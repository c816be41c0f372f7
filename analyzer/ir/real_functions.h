// The common functions on floats and doubles, which the model of the compiler knows too. maths.h has the others.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace smemlint::ir {

struct RealFunction {
  std::string_view name;
  double (*compute)(double, double);
};

inline constexpr auto RealFunctions = std::to_array<RealFunction>({
    {"fadd", [](double a, double b) { return a + b; }},
    {"fsub", [](double a, double b) { return a - b; }},
    {"fmul", [](double a, double b) { return a * b; }},
    {"fdiv", [](double a, double b) { return a / b; }},
    {"fdivide", [](double a, double b) { return a / b; }},
    {"frem", [](double a, double b) { return std::fmod(a, b); }},
    {"fmod", [](double a, double b) { return std::fmod(a, b); }},
    {"fmin", [](double a, double b) { return std::fmin(a, b); }},
    {"minnum", [](double a, double b) { return std::fmin(a, b); }},
    {"fmax", [](double a, double b) { return std::fmax(a, b); }},
    {"maxnum", [](double a, double b) { return std::fmax(a, b); }},
    {"pow", [](double a, double b) { return std::pow(a, b); }},
    {"copysign", [](double a, double b) { return std::copysign(a, b); }},
    {"fneg", [](double a, double) { return -a; }},
    {"fabs", [](double a, double) { return std::fabs(a); }},
    {"sqrt", [](double a, double) { return std::sqrt(a); }},
    {"rsqrt", [](double a, double) { return 1 / std::sqrt(a); }},
    {"floor", [](double a, double) { return std::floor(a); }},
    {"ceil", [](double a, double) { return std::ceil(a); }},
    {"trunc", [](double a, double) { return std::trunc(a); }},
    {"round", [](double a, double) { return std::round(a); }},
    {"rint", [](double a, double) { return std::nearbyint(a); }},
    {"exp", [](double a, double) { return std::exp(a); }},
    {"exp2", [](double a, double) { return std::exp2(a); }},
    {"log", [](double a, double) { return std::log(a); }},
    {"log2", [](double a, double) { return std::log2(a); }},
    {"log10", [](double a, double) { return std::log10(a); }},
    {"sin", [](double a, double) { return std::sin(a); }},
    {"cos", [](double a, double) { return std::cos(a); }},
});

constexpr std::optional<uint8_t> findRealFunction(std::string_view name) {
  const auto* found = std::ranges::find(RealFunctions, name, &RealFunction::name);
  if (found == RealFunctions.end()) return std::nullopt;
  return static_cast<uint8_t>(found - RealFunctions.begin());
}

} // namespace smemlint::ir
