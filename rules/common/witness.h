// Gives a finding the severity that its witness supports, and the notes that say how to reproduce it.
#pragma once

#include "analyzer/model/finding.h"

namespace smemlint::rules {

/// An error when nothing was guessed, a warning when samples only steered the run, and a note when the fault needs a
/// block shape, a caller or data that may never occur.
Severity severityOf(const Evidence& evidence);

/// Lists the user's calls that lead to `place`.
void addCallers(Finding& finding, const Place& place);

/// Ends a finding with the sampled values that it needs, what would avoid it, and the launch.
void addWitness(Finding& finding, const KernelFacts& facts, const Evidence& evidence);

void addNote(Finding& finding, const Location& location, std::string message);
/// A note that explains or advises. A report's text says each of these once.
void addAdvice(Finding& finding, const Location& location, std::string message);

/// Keeps one finding for each location: the first of the most severe.
std::vector<Finding> oneForEachPlace(std::vector<Finding> findings);

} // namespace smemlint::rules
