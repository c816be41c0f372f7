// Merges what the trials of a survey saw into facts, each with the evidence that its severity rests on.
#pragma once

#include "analyzer/explore/survey.h"

namespace smemlint {

/// Fills in the collisions, barrier faults and bad accesses.
void gatherFaults(const Survey& survey, const Sampler& sampler, KernelFacts& facts);

/// Adds those that are not there yet. The survey may be of another block shape.
void gatherNewFaults(const Survey& survey, const Sampler& sampler, KernelFacts& facts);

/// Runs the compiled view, and fills in the costs and conflicts.
void gatherCosts(const Survey& survey, const Sampler& sampler, Runs& runner, const Settings& settings,
                 KernelFacts& facts);

/// Marks the facts that another block shape avoids although it runs the same code.
void compareWithShape(KernelFacts& facts, const KernelFacts& other, const Survey& otherSurvey);

} // namespace smemlint
