#include "analyzer/findings/baseline.h"

#include "analyzer/findings/fingerprints.h"
#include "analyzer/input/sources/source_text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

#include <list>

namespace smemlint::findings {
namespace {

using Json = nlohmann::ordered_json;

constexpr int Version = 2;

std::string rootAround(const std::string& file) {
  return sources::Project(llvm::sys::path::parent_path(sources::realPathOf(file)).str()).folder();
}

KnownFinding entryFor(const Finding& finding) {
  const ConflictSize size = finding.conflict.value_or(ConflictSize{.ways = 0});
  const std::string path = sources::realPathOf(finding.location.file).substr(rootAround(finding.location.file).size());
  return {finding.fingerprint, finding.severity,        size.ways,
          size.waste(),        finding.codeFingerprint, llvm::StringRef(path).ltrim('/').str(),
          finding.faults};
}

bool isNoWorse(const KnownFinding& now, const KnownFinding& known) {
  return now.severity <= known.severity && now.ways <= known.ways && now.waste <= known.waste;
}

/// Each access of an array has an entry, since any of them is the worst once the others are fixed.
Baseline entriesFor(const Finding& finding) {
  Baseline entries{entryFor(finding)};
  if (!finding.conflict) return entries;
  for (const OtherConflict& other : finding.conflict->others)
    for (const std::string& fingerprint : other.fingerprints)
      entries.push_back(
          {fingerprint + ":0", finding.severity, other.ways, other.waste, other.codeFingerprint, entries.front().path});
  return entries;
}

bool hasCode(const KnownFinding& known, const std::string& codeFingerprint) {
  return !codeFingerprint.empty() && known.codeFingerprint == codeFingerprint;
}

/// `path` is the one under which the baseline has the finding itself.
bool knowsOtherConflicts(const Baseline& baseline, const Finding& finding, const std::string& path) {
  return !finding.conflict || llvm::all_of(finding.conflict->others, [&](const OtherConflict& other) {
    return llvm::any_of(baseline, [&](const KnownFinding& known) {
      return other.ways <= known.ways && other.waste <= known.waste &&
             (other.fingerprints.contains(withoutNumber(known.fingerprint)) ||
              (known.path == path && hasCode(known, other.codeFingerprint)));
    });
  });
}

/// Code in a file that is still there and was not analysed may have been copied, and a copy is new.
bool mayHaveLeft(const std::string& path, const Report& report) {
  return !llvm::sys::fs::exists(path) || llvm::any_of(report.files, [&](const FileReport& file) {
    return file.status != Status::Failed && llvm::sys::fs::equivalent(file.path, path);
  });
}

/// From the closest. Equal lines are matched by their number first, as one may have come or gone above.
enum class Likeness : uint8_t { NumberedLine, Line, Statement, MovedStatement };

bool isAlike(const KnownFinding& now, const KnownFinding& known, Likeness likeness) {
  switch (likeness) {
  case Likeness::NumberedLine: return known.fingerprint == now.fingerprint;
  case Likeness::Line: return withoutNumber(known.fingerprint) == withoutNumber(now.fingerprint);
  case Likeness::Statement: return hasCode(known, now.codeFingerprint) && known.path == now.path;
  case Likeness::MovedStatement: return hasCode(known, now.codeFingerprint);
  }
  return false;
}

} // namespace

Baseline baselineOf(const Report& report) {
  Baseline baseline;
  for (const Finding& finding : report.findings) llvm::append_range(baseline, entriesFor(finding));
  return baseline;
}

// It holds no line numbers and has a fixed order, so that it changes only when the findings do.
std::string baselineText(const Report& report) {
  std::map<std::tuple<std::string, std::string, unsigned, int64_t>, Json> entries;
  for (const Finding& finding : report.findings)
    for (const KnownFinding& known : entriesFor(finding)) {
      Json entry{{"fingerprint", known.fingerprint},
                 {"code", known.codeFingerprint},
                 {"rule", finding.rule},
                 {"file", known.path},
                 {"kernel", finding.kernel},
                 {"severity", nameOf(known.severity)}};
      if (finding.conflict) entry.update({{"ways", known.ways}, {"waste", known.waste}});
      if (!known.faults.empty()) entry["faults"] = known.faults;
      entries[{entry["file"], known.fingerprint, known.ways, known.waste}] = entry;
    }
  Json json{{"baseline", Version}, {"findings", Json::array()}};
  for (const auto& entry : entries) json["findings"].push_back(entry.second);
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

llvm::Expected<Baseline> parseBaseline(llvm::StringRef text) {
  try {
    const Json json = Json::parse(text);
    if (!json.contains("baseline")) return llvm::createStringError("--write-baseline did not write it");
    if (const int version = json.at("baseline"); version < 1 || version > Version)
      return llvm::createStringError("its version is %d, and this smemlint reads only 1 to %d", version, Version);
    Baseline baseline;
    for (const Json& entry : json.at("findings").get_ref<const Json::array_t&>()) {
      const auto* severity = std::ranges::find(SeverityNames, entry.at("severity").get<std::string>());
      if (severity == SeverityNames.end()) return llvm::createStringError("it has an unknown severity");
      baseline.push_back({entry.at("fingerprint"), static_cast<Severity>(severity - SeverityNames.begin()),
                          entry.value("ways", 0U), entry.value("waste", int64_t{0}), entry.value("code", ""),
                          entry.value("file", ""), entry.value("faults", std::set<std::string>())});
    }
    return baseline;
  } catch (const Json::exception& error) {
    return llvm::createStringError(llvm::Twine(error.what()));
  }
}

llvm::Expected<Baseline> readBaseline(const std::string& path) {
  if (!sources::readBytes(path))
    return llvm::createStringError("--baseline: cannot read '" + path + "'; --write-baseline makes one");
  auto baseline = parseBaseline(sources::readSource(path));
  if (baseline) return baseline;
  return llvm::createStringError("--baseline: '" + path + "' is no baseline: " + toString(baseline.takeError()));
}

void hideKnown(Report& report, const Baseline& baseline) {
  if (baseline.empty()) return;
  std::list<KnownFinding> unused(baseline.begin(), baseline.end());
  // A fix can move a fault from one finding to another, so any entry may have it.
  std::set<std::string> faults;
  for (const KnownFinding& known : baseline) faults.insert(known.faults.begin(), known.faults.end());
  const auto knowsAll = [&](const Finding& finding, const KnownFinding& known) {
    return (known.faults.empty() || std::ranges::includes(faults, finding.faults)) &&
           knowsOtherConflicts(baseline, finding, known.path);
  };
  const auto hide = [&](Likeness likeness) {
    report.knownFindings += std::erase_if(report.findings, [&](const Finding& finding) {
      const KnownFinding now = entryFor(finding);
      const auto match = llvm::find_if(unused, [&](const KnownFinding& known) {
        return isAlike(now, known, likeness) && isNoWorse(now, known) &&
               (likeness != Likeness::MovedStatement ||
                mayHaveLeft(rootAround(finding.location.file) + "/" + known.path, report));
      });
      if (match == unused.end() || !knowsAll(finding, *match)) return false;
      unused.erase(match);
      return true;
    });
  };
  for (const Likeness each : {Likeness::NumberedLine, Likeness::Line, Likeness::Statement, Likeness::MovedStatement})
    hide(each);
  // One entry for a library's line stands for all the calls that lead there.
  report.knownFindings += std::erase_if(report.findings, [&](const Finding& finding) {
    return llvm::any_of(baseline, [&](const KnownFinding& known) {
      return finding.vendoredFingerprints.contains(withoutNumber(known.fingerprint)) &&
             isNoWorse(entryFor(finding), known) && knowsAll(finding, known);
    });
  });
}

} // namespace smemlint::findings
