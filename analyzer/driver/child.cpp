#include "analyzer/driver/child.h"

#include <fmt/format.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace smemlint {
namespace {

/// Clang and the host walker recurse as deep as the source nests.
constexpr unsigned StackBytes = 256U << 20;

[[noreturn]] void runChild(int pipe, unsigned seconds, const std::function<std::string()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0};
  const rlimit time{seconds, rlim_t{seconds} + 1};
  setrlimit(RLIMIT_CORE, &noCore);
  if (seconds > 0) setrlimit(RLIMIT_CPU, &time);
  llvm::thread(std::optional(StackBytes), [&] { llvm::raw_fd_ostream(pipe, true) << work(); }).join();
  _exit(0);
}

} // namespace

std::optional<Child> Child::start(unsigned seconds, const std::function<std::string()>& work) {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return std::nullopt;
  const pid_t process = fork();
  if (process == 0) runChild(ends[1], seconds, work);
  close(ends[1]);
  if (process > 0) return Child(process, ends[0], seconds);
  close(ends[0]);
  return std::nullopt;
}

Outcome Child::finish() {
  close(pipe);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return {.output = std::move(output)};
  if (!WIFSIGNALED(status)) return {.failure = fmt::format("the analysis ended with status {}", WEXITSTATUS(status))};
  if (WTERMSIG(status) == SIGXCPU)
    return {.failure = fmt::format("the analysis took more than {} s; --time-limit raises the limit", seconds)};
  if (WTERMSIG(status) == SIGKILL) return {.failure = "the analysis was killed, perhaps for lack of memory"};
  return {.failure = fmt::format("the analysis crashed ({})", strsignal(WTERMSIG(status)))};
}

bool Child::readMore() {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(pipe, buffer.data(), buffer.size());
  if (count > 0) output.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

void Child::cancel() {
  kill(process, SIGKILL);
  finish();
}

} // namespace smemlint
