#include "analyzer/project/child.h"

#include "analyzer/model/limits.h"

#include <fmt/format.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/thread.h>

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

namespace smemlint::project {
namespace {

/// Clang and the host walker recurse as deep as the source nests.
constexpr unsigned StackBytes = 256U << 20;

/// The exit status of a child whose output says why it gave up.
constexpr int GaveUp = 3;
constexpr std::chrono::milliseconds LimitCheckInterval(50);
constexpr unsigned SecondsToRescue = 10;

int resultPipe = -1;
ChildLimits ownLimits;
std::atomic<int64_t> microsecondsOfHelpers;
std::mutex rescueMutex;
std::function<std::optional<std::string>(const std::string&)> rescuer;

int64_t microsecondsIn(const rusage& usage) {
  return ((usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * std::micro::den) + usage.ru_utime.tv_usec +
         usage.ru_stime.tv_usec;
}

/// Only the first caller gets through. It allocates nothing, as memory may have run out.
[[noreturn]] void endWith(int status, std::string_view text) {
  if (resultPipe < 0) _exit(1);
  static std::mutex first;
  first.lock();
  while (!text.empty()) {
    const ssize_t count = write(resultPipe, text.data(), text.size());
    if (count < 0 && errno != EINTR) _exit(1);
    text.remove_prefix(std::max<ssize_t>(count, 0));
  }
  _exit(status);
}

[[noreturn]] void endForLackOfMemory() {
  endWith(GaveUp, "the system gave the analysis no more memory; see 'ulimit -a', or try a lower -j");
}

std::string timeLimitText(unsigned seconds) {
  return fmt::format("the analysis took more than {} s; --time-limit raises the limit", seconds);
}

[[noreturn]] void endAtLimit(const std::string& reason) {
  const std::scoped_lock lock(rescueMutex);
  const auto kept = rescuer ? rescuer(reason) : std::nullopt;
  endWith(kept ? 0 : GaveUp, kept ? *kept : reason);
}

// A limit on the address space would count stacks and mapped files, which cost nothing.
[[noreturn]] void watchLimits() {
  const auto [seconds, mebibytes] = ownLimits;
  for (rusage usage{};; getrusage(RUSAGE_SELF, &usage)) {
    if (mebibytes != 0 && usage.ru_maxrss / 1024 > mebibytes)
      endAtLimit(
          fmt::format("the analysis needed more than {} MiB of memory{}", mebibytes, howToRaise(&Limits::memory)));
    if (seconds != 0 && (microsecondsIn(usage) + microsecondsOfHelpers) / std::micro::den >= seconds)
      endAtLimit(timeLimitText(seconds));
    std::this_thread::sleep_for(LimitCheckInterval);
  }
}

[[noreturn]] void runChild(int pipe, ChildLimits limits, const std::function<std::string()>& work) {
  const unsigned seconds = limits.seconds;
  resultPipe = pipe;
  ownLimits = limits;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0};
  const rlimit time{rlim_t{seconds} + SecondsToRescue, rlim_t{seconds} + SecondsToRescue + 1};
  setrlimit(RLIMIT_CORE, &noCore);
  if (seconds > 0) setrlimit(RLIMIT_CPU, &time);
  std::set_new_handler(endForLackOfMemory);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { endForLackOfMemory(); });
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { endWith(GaveUp, reason); });
  const llvm::thread worker(std::optional(StackBytes), [&] { endWith(0, work()); });
  watchLimits();
}

} // namespace

int forkSilentHelper() {
  const pid_t parent = getpid();
  const pid_t process = fork();
  if (process != 0) return process;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  close(std::exchange(resultPipe, -1));
  return 0;
}

void keepHelperToLimits() { std::thread(watchLimits).detach(); }

void chargeTimeOfHelper(const rusage& usage) { microsecondsOfHelpers += microsecondsIn(usage); }

Rescue::Rescue(std::function<std::optional<std::string>(const std::string& reason)> rescue) {
  const std::scoped_lock lock(rescueMutex);
  rescuer = std::move(rescue);
}

Rescue::~Rescue() {
  const std::scoped_lock lock(rescueMutex);
  rescuer = nullptr;
}

llvm::Expected<Child> Child::start(ChildLimits limits, const std::function<std::string()>& work) {
  const auto refusal = [](int cause) {
    return llvm::createStringError(fmt::format("no process could be started: {}", std::strerror(cause)));
  };
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return refusal(errno);
  const pid_t process = fork();
  const int cause = errno;
  if (process == 0) runChild(ends[1], limits, work);
  close(ends[1]);
  if (process > 0) return Child(process, ends[0], limits.seconds);
  close(ends[0]);
  return refusal(cause);
}

llvm::Expected<std::string> Child::finish() {
  close(pipe);
  int status = 0;
  while (waitpid(process, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return std::move(output);
  if (WIFEXITED(status) && WEXITSTATUS(status) == GaveUp) return llvm::createStringError(output);
  if (!WIFSIGNALED(status))
    return llvm::createStringError(fmt::format("the analysis ended with status {}", WEXITSTATUS(status)));
  if (WTERMSIG(status) == SIGXCPU) return llvm::createStringError(timeLimitText(seconds));
  if (WTERMSIG(status) == SIGKILL)
    return llvm::createStringError("the analysis was killed, perhaps for lack of memory");
  return llvm::createStringError(fmt::format("the analysis crashed ({})", strsignal(WTERMSIG(status))));
}

bool Child::readMore() {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(pipe, buffer.data(), buffer.size());
  if (count > 0) output.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

void Child::cancel() {
  kill(process, SIGKILL);
  llvm::consumeError(finish().takeError());
}

} // namespace smemlint::project
