// Chooses the functions to start from, and says which kernels may have launches that none of them led to.
#include "analyzer/host/find_launches.h"

#include "analyzer/host/any_time.h"
#include "analyzer/host/interpreter.h"
#include "analyzer/host/library/cuda.h"
#include "analyzer/host/unknown_code.h"
#include "analyzer/host/wanted_definitions.h"
#include "analyzer/model/host_marks.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace smemlint::host {
namespace {

using llvm::dyn_cast;
using Standing = Launch::Standing;

constexpr uint64_t StepsForRoot = 3'000'000;
constexpr uint64_t StepsForAll = 12'000'000;
constexpr uint64_t StepsWhenShort = 50'000;
constexpr uint64_t StepsBetweenQuestions = 1'000'000;
/// For kernels that the program does not launch.
constexpr size_t MaxSubstituteRoots = 64;
constexpr unsigned MaxNestedSwitches = 3;

Location placeOf(const llvm::Function& function) {
  const llvm::DISubprogram* written = function.getSubprogram();
  return written ? Location{written->getFilename().str(), written->getLine(), 1} : Location{};
}

bool isMain(const llvm::Function& function) {
  return !function.isDeclaration() && markOf(function, mark::Name) == "main";
}

/// Whether a variable that other files can read starts with this in it.
bool isInVisibleTable(const llvm::Constant& value) {
  return llvm::any_of(value.users(), [](const llvm::User* user) {
    if (const auto* table = dyn_cast<llvm::GlobalVariable>(user))
      return table->hasExternalLinkage() && hasMark(*table, mark::Name);
    return llvm::isa<llvm::ConstantAggregate>(user) && isInVisibleTable(*llvm::cast<llvm::Constant>(user));
  });
}

class Roots {
public:
  Roots(llvm::Module& module, const HostProgram& program) : host(module, program), program(program) {
    for (const llvm::Function& function : module)
      if (program.kernels.contains(markOf(function, mark::Kernel).str())) kernels.insert(&function);
    Globals sought = kernels;
    // A kernel that is found by its name is not referred to.
    for (const llvm::Function& function : module)
      if (isLaunchFunction(function) && markOf(function, mark::Name).contains("Get")) sought.insert(&function);
    leading = withReferrers(std::move(sought));
  }

  HostLaunches find() {
    runInitialisers();
    lastingObjects = host.memory.count();
    runPrograms();
    runUnfollowed();
    HostLaunches found;
    if (findsDefinitions(isAnyAstray())) return found;
    isSeeking = false;
    for (const llvm::GlobalValue* kernel : kernels)
      found.byKernel[markOf(*kernel, mark::Kernel).str()].unseen = unseenLaunchesOf(*kernel);
    runForIdleKernels();
    std::map<std::string, std::vector<LoggedLaunch>> logged;
    for (LoggedLaunch& launch : host.seen.launches) {
      const std::string name = markOf(*launch.kernel, mark::Kernel).str();
      completeAllowance(launch, found.byKernel[name].unseen.has_value());
      logged[name].push_back(std::move(launch));
    }
    for (auto& [name, launches] : logged)
      found.byKernel[name].seen = distinctLaunches(std::move(launches), host.terms, host.paths);
    return found;
  }

private:
  /// All must then be run again, so nothing more is run now.
  bool findsDefinitions(bool isAstray) {
    stepsWhenAsked = host.steps;
    isAbandoned = isAbandoned ||
                  (program.findsDefinitions && program.findsDefinitions(wantedDefinitions(host, hasMain, isAstray)));
    return isAbandoned;
  }

  bool run(const llvm::Function& function, State& state, Origin origin, Standing standing, bool isLast = true) {
    llvm::SmallVector<Term> arguments;
    for (const llvm::Argument& parameter : function.args())
      arguments.push_back(host.memory.unknown(origin, *parameter.getType()));
    const size_t before = host.seen.launches.size();
    host.grant(host.steps < StepsForAll ? StepsForRoot : StepsWhenShort);
    const bool finished = host.runRoot(function, arguments, state, isLast);
    for (LoggedLaunch& launch : llvm::drop_begin(host.seen.launches, before))
      launch.standing = std::max(launch.standing, standing);
    if (!finished) unfinished.insert(&function);
    if (state.live) leave(state);
    return finished;
  }

  /// Other roots cannot tell what this one has left in a variable.
  void leave(const State& state) {
    if (otherRoots || !hasMain || program.missingPart)
      for (const llvm::GlobalValue* variable : host.references.written())
        Bytes::eachPointer(host.memory.contentsOf(state, host.memory.objectOf(*variable)),
                           [&](Term pointer) { host.memory.escape(pointer); });
    host.memory.spreadEscapes(state);
  }

  /// Starts a function at any time in a program's life, with any arguments.
  void runAnyTime(const llvm::Function& function, Origin origin, Standing standing) {
    if (isAbandoned || (isSeeking && host.steps > stepsWhenAsked + StepsBetweenQuestions && findsDefinitions(false)) ||
        !started.insert(&function))
      return;
    otherRoots = std::min(otherRoots.value_or(standing), standing);
    // Any launcher that it could reach through a pointer has escaped, and is run by itself.
    if (!leading.contains(&function)) return;
    abandonEarlierRoots();
    State state = stateAtAnyTime(host, initial, origin, !hasMain || program.missingPart);
    run(function, state, origin, standing);
  }

  void abandonEarlierRoots() {
    host.memory.abandon(lastingObjects);
    for (auto* shared : {&host.seen.sharedWithThreads, &host.seen.sharedWithCallbacks})
      shared->remove_if([&](ObjectId object) { return host.memory.isAbandoned(object, lastingObjects); });
  }

  void runInitialisers() {
    const llvm::GlobalVariable* list = host.module.getNamedGlobal("llvm.global_ctors");
    if (!list || !list->hasInitializer()) return;
    for (const llvm::Value* entry : list->getInitializer()->operand_values()) {
      const auto* function = dyn_cast<llvm::Function>(llvm::cast<llvm::Constant>(entry)->getOperand(1));
      if (!function || function->isDeclaration()) continue;
      State state = initial;
      if (run(*function, state, Unseen, Standing::Real, false) && state.live) {
        initial = std::move(state);
        continue;
      }
      std::vector<State> thrown;
      Call skipped{host, initial, thrown, nullptr, function};
      skipCall(skipped);
    }
  }

  /// A function that other files or Python can call, or one that nothing in this file calls.
  bool isEntry(const llvm::Function& function) const {
    if (function.isDeclaration() || isMain(function) || hasMark(function, mark::Library) ||
        !hasMark(function, mark::Name) || !host.references.mayLaunch(function))
      return false;
    const auto exportsIt = [](const llvm::User* user) {
      const auto* call = dyn_cast<llvm::CallBase>(user);
      return call && call->getCalledFunction() && markOf(*call->getCalledFunction(), mark::Name) == mark::Export;
    };
    return function.hasExternalLinkage() || function.hasWeakLinkage() || function.use_empty() ||
           llvm::any_of(function.users(), exportsIt) || isInVisibleTable(function);
  }

  void runPrograms() {
    Globals used;
    bool ownsMain = false;
    for (const llvm::Function& function : host.module) {
      if (!isMain(function) || (!hasMark(function, mark::Own) && !leading.contains(&function))) continue;
      mains.push_back(&function);
      ownsMain |= hasMark(function, mark::Own);
    }
    hasMain = !mains.empty();
    for (const llvm::Function* main : mains) {
      State state = initial;
      started.insert(main);
      const size_t before = host.seen.launches.size();
      // If another file's `main` is too much to follow, the launchers say more by themselves.
      if (run(*main, state, Input, Standing::Real) || ownsMain)
        used.insert_range(host.references.below(*main));
      else
        host.seen.launches.resize(before);
    }
    mainAllowances = std::exchange(host.seen.allowances, {});
    mainLaunches = host.seen.launches.size();
    for (const llvm::Function& function : host.module) {
      if (!isEntry(function) || !leading.contains(&function)) continue;
      if (hasMark(function, mark::OnDevice))
        runAnyTime(function, Lost, Standing::Real);
      else if (!ownsMain && !used.contains(&function))
        runAnyTime(function, Unseen, Standing::Real);
      else if (program.missingPart && program.forProofs && !function.hasLocalLinkage())
        runAnyTime(function, Unseen, Standing::FromElsewhere);
    }
  }

  std::vector<const llvm::Function*> escapedLaunchers() const {
    std::vector<const llvm::Function*> found;
    for (const ObjectId object : host.memory.escapedFunctions())
      if (const auto* function = llvm::dyn_cast_or_null<llvm::Function>(host.memory[object].global);
          function && !function->isDeclaration() && host.references.mayLaunch(*function))
        found.push_back(function);
    return found;
  }

  void runUnfollowed() {
    for (size_t before = ~size_t{0}; std::exchange(before, started.size()) != started.size();) {
      // Within one root, each call through a pointer has been followed to the functions that have escaped.
      if (otherRoots == Standing::Real || host.seen.callsUnknownFunction)
        host.seen.unfollowed.insert_range(escapedLaunchers());
      for (const llvm::Function* function : host.seen.unfollowed.getArrayRef().vec())
        runAnyTime(*function, Lost, Standing::Real);
      if (program.forProofs && (otherRoots || !host.seen.undefinedCalled.empty()))
        for (const llvm::Function* function : escapedLaunchers()) runAnyTime(*function, Lost, Standing::FromElsewhere);
    }
  }

  std::optional<UnseenLaunches> unseenLaunchesOf(const llvm::GlobalValue& kernel) {
    const std::string name = markOf(kernel, mark::Kernel).str();
    const Location& own = program.kernels.at(name)->location;
    if (host.memory[host.memory.objectOf(kernel)].escaped)
      return UnseenLaunches{own, "its address goes to code that was not followed", true};
    for (const llvm::Function* function : unfinished)
      if (host.references.below(*function).contains(&kernel))
        return UnseenLaunches{placeOf(*function),
                              fmt::format("'{}' is too long or too tangled to be followed to its end",
                                          markOf(*function, mark::Name).str())};
    if (const llvm::NamedMDNode* damage = host.module.getNamedMetadata(mark::Damage)) {
      const auto [line, file] =
          llvm::cast<llvm::MDString>(damage->getOperand(0)->getOperand(0))->getString().split(':');
      Location error{file.str(), 0, 1};
      llvm::to_integer(line, error.line);
      return UnseenLaunches{error, "host code that does not compile was left out"};
    }
    for (const llvm::Function* parent : started)
      if (hasMark(*parent, mark::OnDevice) && host.references.below(*parent).contains(&kernel))
        return UnseenLaunches{own, "another kernel launches it, with values that other threads may have written"};
    if (!program.offered.contains(name) || (hasMain && !program.missingPart)) return std::nullopt;
    return UnseenLaunches{own, "a header declares it for other files, and " +
                                   (hasMain ? *program.missingPart : "the program's 'main'") + " is not in sight"};
  }

  bool matters(const llvm::GlobalValue& kernel) const {
    return program.mattering.contains(markOf(kernel, mark::Kernel).str());
  }

  /// Those that have no launch so far, and in which a rule could find something.
  Globals idleKernels() const {
    Globals idle = kernels;
    idle.remove_if([&](const llvm::GlobalValue* kernel) { return !matters(*kernel); });
    for (const LoggedLaunch& launch : host.seen.launches) idle.remove(launch.kernel);
    return idle;
  }

  /// Whether code without a definition may hold the way to a launch.
  bool isAnyAstray() {
    const Globals idle = idleKernels();
    return !escapedLaunchers().empty() || llvm::any_of(kernels, [&](const llvm::GlobalValue* kernel) {
      return matters(*kernel) && (idle.contains(kernel) || host.memory[host.memory.objectOf(*kernel)].escaped);
    });
  }

  /// Keeps only what `work` finds for kernels that have had no launch.
  void forIdleKernels(llvm::function_ref<void(const Globals&)> work) {
    const Globals idle = idleKernels();
    if (idle.empty()) return;
    auto& launches = host.seen.launches;
    const auto before = static_cast<ptrdiff_t>(launches.size());
    work(withReferrers(idle));
    launches.erase(std::remove_if(launches.begin() + before, launches.end(),
                                  [&](const LoggedLaunch& each) { return !idle.contains(each.kernel); }),
                   launches.end());
  }

  /// Makes the variables unknown that have turned the program away from these functions. Gives whether there are any.
  bool openSwitches(const Globals& wanted) {
    const size_t before = host.opened.size();
    std::map<const llvm::Function*, llvm::DenseSet<const llvm::BasicBlock*>> leadingBlocks;
    for (const auto& [way, condition] : host.seen.decided) {
      const auto [branch, taken] = way;
      if (!wanted.contains(branch->getFunction())) continue;
      const Body& body = host.bodyOf(*branch->getFunction());
      auto& leads = leadingBlocks[branch->getFunction()];
      if (leads.empty())
        leads = body.leadingTo([&](const llvm::Instruction& each) {
          Globals named;
          addNamed(each, named);
          return llvm::any_of(named, [&](const llvm::GlobalValue* global) { return wanted.contains(global); });
        });
      const llvm::Loop* loop = body.loopOf(*branch->getParent());
      const auto isBetter = [&](const llvm::BasicBlock* other) {
        return other != taken && leads.contains(other) && (!leads.contains(taken) || other->getUniquePredecessor());
      };
      if ((loop && loop->getHeader() == branch->getParent()) || llvm::none_of(llvm::successors(branch), isBetter))
        continue;
      walk(condition, [&](Term part) {
        if (part->source && part->operand(0)->op == HostOp::Constant) host.opened.insert(part->source);
        return true;
      });
    }
    return host.opened.size() > before;
  }

  /// Code that the program does not run still says how it would launch a kernel. The outermost function says most.
  void runForIdleKernels() {
    for (unsigned depth = 0; depth < MaxNestedSwitches; ++depth)
      forIdleKernels([&](const Globals& leadingToIdle) {
        if (!openSwitches(leadingToIdle)) return;
        for (const llvm::Function* main : mains)
          if (State state = initial; leadingToIdle.contains(main) && !unfinished.contains(main))
            run(*main, state, Input, Standing::Dormant);
      });
    host.opened.clear();
    size_t tried = 0;
    const Globals candidates = withReferrers(idleKernels());
    for (const llvm::GlobalValue* global : llvm::reverse(candidates))
      if (const auto* function = dyn_cast<llvm::Function>(global);
          function && !function->isDeclaration() && !hasMark(*function, mark::Library))
        forIdleKernels([&](const Globals& leadingToIdle) {
          if (leadingToIdle.contains(function) && tried++ < MaxSubstituteRoots)
            runAnyTime(*function, Lost, unfinished.empty() ? Standing::Dormant : Standing::Real);
        });
  }

  /// What another root has allowed a kernel may have come first.
  void completeAllowance(LoggedLaunch& launch, bool hasUnseenUses) {
    Terms& terms = host.terms;
    Term& allowed = launch.allowedBytes;
    if (allowed && allowed->isKnown() && !allowed->is(0)) return;
    const auto widen = [&](const std::multimap<const llvm::Function*, Term>& allowances, bool mayComeFirst) {
      for (const auto& [kernel, bytes] : allowances)
        if (allowed && (!kernel || (mayComeFirst && kernel == launch.kernel)))
          allowed = kernel && bytes->isKnown() ? terms.apply(HostOp::Maximum, allowed, bytes) : nullptr;
    };
    widen(host.seen.allowances, true);
    widen(mainAllowances, static_cast<size_t>(&launch - host.seen.launches.data()) >= mainLaunches);
    if (hasUnseenUses || (allowed && allowed->hasLost)) allowed = nullptr;
  }

  Interpreter host;
  const HostProgram& program;
  Globals kernels;
  Globals leading;             ///< To one of them.
  State initial;               ///< After the program's initialisers.
  ObjectId lastingObjects = 0; ///< The number of those that they have made.
  std::vector<const llvm::Function*> mains;
  llvm::SetVector<const llvm::Function*> started;
  llvm::SetVector<const llvm::Function*> unfinished;
  std::multimap<const llvm::Function*, Term> mainAllowances;
  size_t mainLaunches = 0;
  bool hasMain = false;
  bool isSeeking = true; ///< Missing definitions may still be asked for.
  bool isAbandoned = false;
  uint64_t stepsWhenAsked = 0;
  std::optional<Standing> otherRoots; ///< The best standing of any root but `main`.
};

} // namespace

HostLaunches findLaunches(llvm::Module& module, const HostProgram& program) { return Roots(module, program).find(); }

} // namespace smemlint::host
