#include "analyzer/driver/process_copy.h"

#include "analyzer/input/sources/replacement.h"
#include "analyzer/project/child.h"

#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>

#include <array>
#include <csignal>

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace smemlint::driver {
namespace {

using llvm::sys::RetryAfterSignal;

constexpr uint64_t RoomForAnswer = uint64_t{1} << 30;

struct Ending {
  int status = -1;
  rusage usage{};
};

} // namespace

std::unique_ptr<ProcessCopy> ProcessCopy::make() {
  std::unique_ptr<ProcessCopy> copy(new ProcessCopy);
  std::array<int, 2> ends{};
  if (sources::fitsInFile(RoomForAnswer)) copy->box = memfd_create("copy", MFD_CLOEXEC);
  if (copy->box < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return nullptr;
  copy->process = project::forkSilentHelper();
  const bool isCopy = copy->process == 0;
  copy->bell = ends[isCopy ? 1 : 0];
  close(ends[isCopy ? 0 : 1]);
  if (isCopy) copy->serve();
  return copy->process < 0 ? nullptr : std::move(copy);
}

ProcessCopy::~ProcessCopy() {
  if (process > 0 && kill(process, SIGKILL) == 0) RetryAfterSignal(-1, waitpid, process, nullptr, 0);
  close(box);
  close(bell);
}

void ProcessCopy::serve() {
  for (char ring = 0; RetryAfterSignal(-1, recv, bell, &ring, 1, 0) == 1;) {
    const int worker = project::forkSilentHelper();
    if (worker == 0) {
      asked = take();
      if (!asked) break;
      return project::keepHelperToLimits();
    }
    Ending ending;
    if (worker > 0) RetryAfterSignal(-1, wait4, worker, &ending.status, 0, &ending.usage);
    send(bell, &ending, sizeof ending, MSG_NOSIGNAL);
  }
  _exit(1);
}

bool ProcessCopy::put(const std::string& text) const {
  return ftruncate(box, 0) == 0 && pwrite(box, text.data(), text.size(), 0) == std::ssize(text);
}

std::optional<std::string> ProcessCopy::take() const {
  const auto contents = llvm::MemoryBuffer::getOpenFile(box, "copy", ~uint64_t{0}, false);
  return contents ? std::optional((*contents)->getBuffer().str()) : std::nullopt;
}

std::optional<std::string> ProcessCopy::ask(const std::string& text) const {
  Ending ending;
  if (!put(text) || send(bell, "?", 1, MSG_NOSIGNAL) != 1 ||
      RetryAfterSignal(-1, recv, bell, &ending, sizeof ending, 0) != sizeof ending)
    return std::nullopt;
  project::chargeTimeOfHelper(ending.usage);
  return ending.status == 0 ? take() : std::nullopt;
}

void ProcessCopy::answer(const std::string& text) const { _exit(put(text) ? 0 : 1); }

} // namespace smemlint::driver
