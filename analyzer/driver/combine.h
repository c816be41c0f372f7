// Joins the reports of files or shards into one. The result does not depend on how the work was split or ordered.
#pragma once

#include "analyzer/model/report.h"

namespace smemlint {

Report combine(std::vector<Report> parts, bool keepNotes);

} // namespace smemlint
