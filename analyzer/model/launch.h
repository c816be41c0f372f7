// One launch of a kernel, as the host code states it.
#pragma once

#include "analyzer/model/host_expression.h"
#include "analyzer/model/kernel.h"

#include <array>

namespace smemlint {

struct Launch {
  Location location;
  std::array<HostExpression, 3> grid;
  std::array<HostExpression, 3> block;
  HostExpression sharedBytes;
  std::optional<Dim3> cluster;           ///< Empty when the launch may set one that was not seen.
  bool blockFromInput = false;           ///< The block is one of many that the program's input can give.
  std::vector<HostExpression> arguments; ///< One for each of the kernel's `Parameter`s.
  std::vector<HostExpression> guards;    ///< All hold whenever the launch is reached.
  bool hasOtherGuards = false; ///< It also stands for other ways to the launch, on which `guards` need not hold.
};

} // namespace smemlint
