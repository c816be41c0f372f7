// A piece of work in a process of its own, whose output arrives through a pipe.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace smemlint {

struct Outcome {
  std::string output;
  std::optional<std::string> failure;
};

/// 0 is no limit.
struct ChildLimits {
  unsigned seconds = 0; ///< Of processor time.
  uint32_t mebibytes = 0;
};

/// LLVM's fatal errors end it, with their text as the failure.
class Child {
public:
  /// Gives nothing, with `errno` set, if it cannot be started.
  static std::optional<Child> start(ChildLimits limits, const std::function<std::string()>& work);

  int descriptor() const { return pipe; }
  /// Gives false at the end of the output.
  bool readMore();
  /// One of these two must be its last use.
  Outcome finish();
  void cancel();

private:
  Child(int process, int pipe, unsigned seconds) : process(process), pipe(pipe), seconds(seconds) {}

  int process;
  int pipe;
  unsigned seconds;
  std::string output;
};

} // namespace smemlint
