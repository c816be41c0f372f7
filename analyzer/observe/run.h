// Runs all the threads of one block, or of one cluster, with the observers that a purpose needs.
#pragma once

#include "analyzer/observe/result.h"

namespace smemlint::observe {

enum class Purpose : uint8_t {
  Cost,    ///< Count wavefronts.
  Paths,   ///< Note where it goes, exactly as for `Order`.
  Order,   ///< Find races, barrier faults and bad addresses.
  Values,  ///< Also follow unwritten bytes and compare racing stores. It needs the unsliced program.
  Sectors, ///< Count those of global memory. It needs the program that has such accesses.
  Digest,  ///< Hash what it computes. It needs the unsliced program.
};

constexpr bool notesPaths(Purpose purpose) { return purpose == Purpose::Paths || purpose == Purpose::Order; }
constexpr bool seeksFaults(Purpose purpose) { return purpose == Purpose::Order || purpose == Purpose::Values; }

RunResult run(const ir::Program& program, const std::vector<SharedArray>& arrays, const simulate::Sample& sample,
              Purpose purpose);

} // namespace smemlint::observe
