#include "analyzer/driver/workers.h"

#include <fmt/format.h>
#include <llvm/Support/Threading.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <vector>

namespace smemlint {
namespace {

/// Clang and the host walker recurse as deep as the source nests.
constexpr unsigned StackBytes = 256U << 20;

struct Worker {
  size_t job = 0;
  pid_t process = 0;
  int pipe = -1;
  std::string output;
};

[[noreturn]] void runChild(int pipe, unsigned seconds, const std::function<std::string()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0};
  const rlimit time{seconds, rlim_t{seconds} + 1};
  setrlimit(RLIMIT_CORE, &noCore);
  if (seconds > 0) setrlimit(RLIMIT_CPU, &time);
  llvm::thread(std::optional(StackBytes), [&] { llvm::raw_fd_ostream(pipe, true) << work(); }).join();
  _exit(0);
}

std::optional<Worker> start(size_t job, unsigned seconds, const std::function<std::string(size_t)>& work) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  const pid_t process = fork();
  if (process == 0) runChild(ends[1], seconds, [&] { return work(job); });
  close(ends[1]);
  if (process > 0) return Worker{job, process, ends[0]};
  close(ends[0]);
  return std::nullopt;
}

Outcome finish(Worker& worker, unsigned seconds) {
  close(worker.pipe);
  int status = 0;
  while (waitpid(worker.process, &status, 0) < 0 && errno == EINTR) {
  }
  if (status == 0) return {.output = std::move(worker.output)};
  if (!WIFSIGNALED(status)) return {.failure = fmt::format("the analysis ended with status {}", WEXITSTATUS(status))};
  if (WTERMSIG(status) == SIGXCPU)
    return {.failure = fmt::format("the analysis took more than {} s; --time-limit raises the limit", seconds)};
  if (WTERMSIG(status) == SIGKILL) return {.failure = "the analysis was killed, perhaps for lack of memory"};
  return {.failure = fmt::format("the analysis crashed ({})", strsignal(WTERMSIG(status)))};
}

/// Gives false at the end of the output.
bool readMore(Worker& worker) {
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(worker.pipe, buffer.data(), buffer.size());
  if (count > 0) worker.output.append(buffer.data(), count);
  return count > 0 || (count < 0 && errno == EINTR);
}

} // namespace

void runInWorkers(size_t count, WorkerLimits limits, const std::function<std::string(size_t)>& work,
                  const std::function<void(size_t, Outcome)>& finished) {
  const size_t most = limits.jobs > 0 ? limits.jobs : llvm::hardware_concurrency().compute_thread_count();
  std::vector<Worker> running;
  for (size_t next = 0; next < count || !running.empty();) {
    for (; next < count && running.size() < most; ++next) {
      if (auto worker = start(next, limits.seconds, work))
        running.push_back(std::move(*worker));
      else if (running.empty())
        finished(next, {.failure = fmt::format("no process could be started: {}", std::strerror(errno))});
      else
        break;
    }
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Worker& worker : running) pipes.push_back({.fd = worker.pipe, .events = POLLIN});
    if (pipes.empty() || poll(pipes.data(), pipes.size(), -1) < 0) continue;
    for (size_t index = running.size(); index-- > 0;) {
      if (pipes[index].revents == 0 || readMore(running[index])) continue;
      finished(running[index].job, finish(running[index], limits.seconds));
      running.erase(running.begin() + static_cast<ptrdiff_t>(index));
    }
  }
}

} // namespace smemlint
