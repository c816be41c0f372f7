// A piece of work in a process of its own, whose output arrives through a pipe.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <functional>
#include <string>

#include <sys/resource.h>

namespace smemlint::project {

/// 0 is no limit.
struct ChildLimits {
  unsigned seconds = 0; ///< Of processor time.
  uint32_t mebibytes = 0;
};

/// While it lives, a child that reaches a limit gives what `rescue` makes of its work so far. That is called on another
/// thread with the reason, and gives nothing if there is nothing to keep.
class Rescue {
public:
  explicit Rescue(std::function<std::optional<std::string>(const std::string& reason)> rescue);
  Rescue(const Rescue&) = delete;
  Rescue& operator=(const Rescue&) = delete;
  ~Rescue();
};

/// As `fork`, for a process that ends with this one, and that only exits where a child would report a fatal error.
int forkSilentHelper();
/// For a helper that starts to work: it then exits at the limits of the child that it is a copy of.
void keepHelperToLimits();
/// Counts it towards the time limit of the child that calls this.
void chargeTimeOfHelper(const rusage& usage);

/// LLVM's fatal errors end it, and `finish` gives their text as its error.
class Child {
public:
  static llvm::Expected<Child> start(ChildLimits limits, const std::function<std::string()>& work);

  int descriptor() const { return pipe; }
  /// Gives false at the end of the output.
  bool readMore();
  /// One of these two must be its last use.
  llvm::Expected<std::string> finish();
  void cancel();

private:
  Child(int process, int pipe, unsigned seconds) : process(process), pipe(pipe), seconds(seconds) {}

  int process;
  int pipe;
  unsigned seconds;
  std::string output;
};

} // namespace smemlint::project
