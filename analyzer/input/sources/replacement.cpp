#include "analyzer/input/sources/replacement.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace smemlint::sources {
namespace {

bool writeAll(int descriptor, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    bytes = bytes.drop_front(std::max<ssize_t>(count, 0));
  }
  return true;
}

} // namespace

bool fitsInFile(uint64_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur;
}

llvm::Expected<Replacement> Replacement::prepare(const std::string& path, llvm::StringRef bytes) {
  if (!fitsInFile(bytes.size())) return llvm::createFileError(path, std::make_error_code(std::errc::file_too_large));
  Replacement file(path);
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (exists && old.st_nlink > 1) {
    file.inPlace = bytes.str();
    file.descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (file.descriptor < 0) return file.failure();
    if (fallocate(file.descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes.size())) != 0 &&
        (errno == ENOSPC || errno == EDQUOT))
      return file.failure();
    return file;
  }

  const mode_t mode = exists ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  const std::string folder = llvm::sys::path::parent_path(path).str();
  file.descriptor = open(folder.empty() ? "." : folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  // Some file systems, such as NFS, have no files without a name.
  if (file.descriptor < 0) {
    unlink(file.interimName().c_str());
    file.descriptor = open(file.interimName().c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    file.isNamed = file.descriptor >= 0;
  }
  if (file.descriptor < 0 || !writeAll(file.descriptor, bytes)) return file.failure();
  if (!exists) return file;
  // Only root may keep another user's ownership.
  [[maybe_unused]] const int owned = fchown(file.descriptor, old.st_uid, old.st_gid);
  if (fchmod(file.descriptor, old.st_mode & ALLPERMS) != 0 && errno != EPERM) return file.failure();
  return file;
}

llvm::Error Replacement::commit() {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const llvm::scope_exit unblock([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  if (inPlace)
    return writeAll(descriptor, *inPlace) && ftruncate(descriptor, static_cast<off_t>(inPlace->size())) == 0
               ? llvm::Error::success()
               : failure();
  if (!isNamed) {
    unlink(interimName().c_str());
    const std::string own = "/proc/self/fd/" + std::to_string(descriptor);
    if (linkat(AT_FDCWD, own.c_str(), AT_FDCWD, interimName().c_str(), AT_SYMLINK_FOLLOW) != 0) return failure();
    isNamed = true;
  }
  // NFS reports a full disk only on closing.
  if (close(std::exchange(descriptor, -1)) != 0 || rename(interimName().c_str(), path.c_str()) != 0) return failure();
  isNamed = false;
  return llvm::Error::success();
}

llvm::Error Replacement::failure() const { return llvm::createFileError(path, llvm::errnoAsErrorCode()); }

Replacement::~Replacement() {
  if (descriptor >= 0) close(descriptor);
  if (isNamed) unlink(interimName().c_str());
}

} // namespace smemlint::sources
