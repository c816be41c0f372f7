// The library's entry points: from files and folders, or from the reports of shards, to one report.
#pragma once

#include "analyzer/model/report.h"
#include "analyzer/model/settings.h"

#include <llvm/Support/Error.h>

#include <functional>

namespace smemlint {

// The released names of what a report can lead to.
namespace hardware = target;
using Collision = Race;
using Passage = SyncEvent;
using Surroundings = SyncContext;
using UnorderedPair = RacePlaces;

using Progress = std::function<void(size_t done, size_t total)>;

/// With no inputs, it takes the CUDA sources of the compile database. It fails only on settings or a database that make
/// no sense; a file that cannot be read, compiled or analysed is part of the report. Each file runs in a child process.
llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings,
                               const Progress& progress = {});

/// Is given the report on one file, as soon as that has ended.
using FileDone = std::function<void(const Report&)>;

llvm::Expected<Report> analyse(const std::vector<std::string>& inputs, const Settings& settings,
                               const Progress& progress, const FileDone& fileDone);

/// Puts the file's headers into the cache, so that later analyses parse only its own text. It runs in this process.
void precompileHeaders(const std::string& path, const Settings& settings);

/// Fails when a file is no JSON report, or when the reports are shards and one is missing.
llvm::Expected<Report> mergeReports(const std::vector<std::string>& paths, const Settings& settings);

} // namespace smemlint
