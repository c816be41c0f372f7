// Debian's static LLVM is compiled against a newer glibc than the archive needs. These are the symbols that it uses and
// glibc 2.28 lacks. No header of glibc is included, as those of the build machine declare them differently.

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are glibc's.
extern "C" {

int __xstat(int version, const char* path, void* status);
int __lxstat(int version, const char* path, void* status);
int __fxstat(int version, int descriptor, void* status);
int getentropy(void* bytes, size_t count);

// _STAT_VER of x86-64.
constexpr int StatusVersion = 1;

int stat(const char* path, void* status) { return __xstat(StatusVersion, path, status); }
int lstat(const char* path, void* status) { return __lxstat(StatusVersion, path, status); }
int fstat(int descriptor, void* status) { return __fxstat(StatusVersion, descriptor, status); }

uint32_t arc4random() {
  uint32_t value = 0;
  if (getentropy(&value, sizeof value) != 0) __builtin_trap();
  return value;
}

// Only LLVM's timers ask, and smemlint starts none.
struct HeapUse {
  size_t counts[10];
};
HeapUse mallinfo2() { return {}; }

// Zero says that there may be other threads, which is always safe.
char __libc_single_threaded = 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
