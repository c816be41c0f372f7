// Analyses edited text within a budget, and says what the edits have changed.
#pragma once

#include "analyzer/fix/fix_search.h"
#include "analyzer/fix/regressions.h"
#include "rules/proposals.h"

namespace smemlint::fix {

/// What an analysis of edited text is for. A probe keeps the layout, and checks the subscripts.
enum class Aim : uint8_t { Ordering, Proof, Layout, SmallerLayout, Probe };

struct Attempt {
  Drafts drafts;
  Outline outline;
  Report report;
  std::optional<Regression> regression;
};

bool isOpen(const Finding& finding);
bool concerns(const Finding& finding, const std::string& kernel);

/// Whether the kernels that had the finding were analysed in full, and none has it now.
bool removes(const Attempt& attempt, const Finding& finding);

class Attempts {
public:
  /// The plain name of the only kernel that an edit can change, if there is one.
  using Owner = std::optional<std::string>;

  explicit Attempts(const Analysed& file);

  /// Of the kernel whose own text holds this place. Any kernel may reach other text.
  Owner ownerOf(const Location& at) const;

  /// `edits` come on top of `drafts`. Nothing if they do not apply, or the budget is spent. The report
  /// may be cut short once it shows a race of `toRemove`, or a barrier that has become divergent.
  std::optional<Attempt> attempt(const std::vector<Edit>& edits, const Owner& owner, Aim aim, Drafts drafts = {},
                                 const Finding* toRemove = nullptr);
  /// Whether a proof shows that these kernels have no race after the edits.
  bool provesFree(const Drafts& drafts, const std::set<std::string>& kernels);

  /// What an attempt is compared with.
  const Report& before() const { return everyKernel ? *everyKernel : file.report; }
  /// Adds what the fix was verified against.
  Fix verified(Fix fix) const;
  bool isExhausted() const { return exhausted; }

  const Analysed& file;
  const rules::SourceText source;

private:
  bool areOfDeviceCode(const Drafts& drafts) const;
  bool stayInKernels(const Drafts& drafts) const;
  bool affords(const KernelFilter& wanted, uint64_t stepsForKernel);
  Attempt analyse(const Drafts& drafts, const KernelFilter& wanted, Aim aim, FindingFilter objects = nullptr) const;

  unsigned analysesLeft;
  uint64_t stepsLeft;
  bool exhausted = false;
  std::optional<Report> everyKernel;
};

} // namespace smemlint::fix
