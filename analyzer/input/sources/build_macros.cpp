#include "analyzer/input/sources/build_macros.h"

#include "analyzer/input/sources/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace smemlint::sources {
namespace {

using llvm::StringRef;

constexpr size_t MaxBuildFiles = 50'000;
const StringRef Endings[] = {"/Makefile", ".mk", "/CMakeLists.txt", ".cmake", ".py"};

} // namespace

std::set<std::string> definedByBuild(const std::set<std::string>& macros, const Project& project,
                                     Dependencies& dependencies) {
  std::set<std::string> defined;
  if (macros.empty()) return defined;
  std::map<std::string, std::string> unreadable;
  for (const std::string& file : listFiles(project.folder(), unreadable, MaxBuildFiles, Links::Skipped)) {
    if (llvm::none_of(Endings, [&](StringRef ending) { return StringRef(file).ends_with(ending); })) continue;
    const std::string bytes = readBytes(file).value_or("");
    for (const StringRef rest : llvm::drop_begin(llvm::split(bytes, "-D"))) {
      const std::string name = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).str();
      if (macros.contains(name) && defined.insert(name).second) dependencies.contents[file] = hashOf(bytes);
    }
  }
  return defined;
}

} // namespace smemlint::sources
