// Finds the layout of an array that removes its conflicts.
#pragma once

#include "analyzer/fix/attempts.h"

namespace smemlint::fix {

/// For all the open findings in the array of the worst one. They get advice where no edit is verified.
void layOut(const Finding& worst, std::vector<Finding>& findings, Attempts& attempts);

} // namespace smemlint::fix
