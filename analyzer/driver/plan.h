// Gives each input its flags and its configuration.
#pragma once

#include "analyzer/driver/configuration.h"
#include "analyzer/driver/job.h"
#include "analyzer/model/report.h"

namespace smemlint {

struct Plan {
  std::vector<Job> jobs;
  Report rest; ///< The toolkit, the files that cannot be analysed, and the number of excluded ones.
  Configurations configurations;
};

llvm::Expected<Plan> planFor(const std::vector<std::string>& inputs, const Settings& settings);

FileReport failedFile(const std::string& path, std::string reason, bool read);

} // namespace smemlint
