// Finds what each block barrier is for, by taking it away.
#pragma once

#include "analyzer/explore/subject.h"
#include "analyzer/explore/survey.h"

namespace smemlint {

std::vector<BarrierUse> barrierUsesOf(const Subject& subject, const Survey& survey, const KernelFacts& facts);

} // namespace smemlint
