#include "rules/common/witness.h"

#include "rules/common/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace smemlint::rules {
namespace {

std::string blockText(const KernelFacts& facts, const Dim3& block) {
  const std::string shape = "a " + shapeText(block) + " block";
  switch (facts.blockSource) {
  case BlockSource::Launch:
    return (facts.blockVaries ? "the host can launch it here with " : "launched here with ") + shape;
  case BlockSource::Option: return "analysed with " + shape + ", as --block asks";
  case BlockSource::Annotation: return "analysed with " + shape + ", as its comment or the configuration says";
  case BlockSource::LaunchBounds: return "analysed with " + shape + ", taken from __launch_bounds__";
  case BlockSource::Guess: break;
  }
  return fmt::format("{}, so {} was guessed; --block sets it",
                     facts.launch         ? "this launch does not fix the block"
                     : facts.unseenLaunch ? "it may have launches that were not seen"
                                          : "no launch was found",
                     shape);
}

} // namespace

Severity severityOf(const Evidence& evidence) {
  const bool needsUnseenAddress = evidence.unseenAddress && !evidence.inEveryTypicalSample;
  if (evidence.avoidedByBlock || evidence.onlyWithOverrun || needsUnseenAddress ||
      ((evidence.address & (unknown::Data | unknown::Opaque)) != 0 && !evidence.forEveryDatum))
    return Severity::Note;
  return evidence.sampled ? Severity::Warning : Severity::Error;
}

void addNote(Finding& finding, const Location& location, std::string message) {
  Related note{location, std::move(message)};
  if (std::ranges::find(finding.related, note) == finding.related.end()) finding.related.push_back(std::move(note));
}

void addAdvice(Finding& finding, const Location& location, std::string message) {
  finding.advice.insert(finding.related.size());
  finding.related.push_back({location, std::move(message)});
}

void addCallers(Finding& finding, const Place& place) {
  if (place.ptx.line != 0) {
    // One line of the source may become hundreds of instructions, and the first two may be the ones that race.
    const std::string origin = "this instruction comes from " + lineText(place.at, place.ptx);
    if (std::ranges::count(finding.related, origin, &Related::message) < 2) addNote(finding, place.ptx, origin);
  }
  const Location* callee = &place.at;
  for (const Location& call : place.callers) {
    addNote(finding, call, lineText(*callee, call) + " is reached through this call");
    callee = &call;
  }
}

void addWitness(Finding& finding, const KernelFacts& facts, const Evidence& evidence) {
  const Location& launch = facts.launch ? *facts.launch : facts.kernel.location;
  if (!evidence.values.empty()) addNote(finding, finding.location, "seen with " + valuesText(evidence.values));
  if (!evidence.options.empty()) addNote(finding, finding.location, "to repeat it: " + evidence.options);
  if (!evidence.precondition.empty())
    addNote(finding, finding.location, "it cannot happen while " + evidence.precondition);
  if (!evidence.dependence.empty()) addNote(finding, finding.location, evidence.dependence);
  if (evidence.forEveryDatum)
    addNote(finding, finding.location, "the address depends on data, and none of the data tried avoids it");
  else if ((evidence.address & unknown::Data) != 0)
    addNote(finding, finding.location,
            finding.severity == Severity::Note ? "the address depends on data; the kernel needs data that avoids this"
                                               : "the address depends on data, and the sampled data shows it");
  else if ((evidence.control & unknown::Data) != 0)
    addNote(finding, finding.location, "whether this is reached depends on data");
  if (finding.severity == Severity::Note && !evidence.values.empty() &&
      (evidence.unseenAddress || evidence.unseenControl || evidence.onlyWithOverrun))
    addNote(finding, launch, "no visible caller passes these values; the kernel needs callers that avoid them");
  addNote(finding, launch, blockText(facts, evidence.block));
  if (evidence.avoidedByBlock)
    addNote(finding, launch, fmt::format("a {} block avoids it", shapeText(*evidence.avoidedByBlock)));
}

std::vector<Finding> oneForEachPlace(std::vector<Finding> findings) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    const auto same = std::ranges::find(kept, finding.location, &Finding::location);
    if (same == kept.end())
      kept.push_back(std::move(finding));
    else if (finding.severity > same->severity)
      *same = std::move(finding);
  }
  return kept;
}

} // namespace smemlint::rules
