// The host's objects, and what loads, stores and unknown code do to them.
//
// An object *escapes* when a pointer that we cannot trace may lead to it. A store through any such pointer then makes
// its contents unknown.
#pragma once

#include "analyzer/host/values/object_table.h"
#include "analyzer/host/values/paths.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace smemlint::host {

struct State {
  ObjectTable objects;
  Path path = nullptr;
  bool live = true;
};

struct Object {
  enum class Kind : uint8_t {
    Stack,
    Heap,
    Global,
    Function,
    Foreign, ///< What an unknown pointer leads to.
    Value,   ///< A struct or array that the IR holds in a register.
  };

  Kind kind = Kind::Stack;
  std::optional<int64_t> size;
  Contents initial;
  const llvm::GlobalValue* global = nullptr;
  Term base = nullptr;     ///< Of a foreign object.
  bool isConstant = false; ///< Or released.
  bool isSettled = false;  ///< A variable that only its initialiser writes.
  bool onDevice = false;   ///< Kernels can reach it.
  bool escaped = false;
};

/// One place that a pointer may lead to.
struct Target {
  Term condition = nullptr;
  std::optional<ObjectId> object; ///< Nothing for a null pointer.
  Term offset = nullptr;
};

using Targets = llvm::SmallVector<Target, 1>;

/// Nothing for a struct, an array or a vector.
std::optional<Scalar> scalarOf(const llvm::Type& type);

class Memory {
public:
  /// `work` grows with the time that it takes.
  Memory(Terms& terms, Paths& paths, const llvm::DataLayout& layout, uint64_t& work);

  Term allocate(Object object);
  Term addressOf(ObjectId object) { return terms.constant(FirstAddress + (object * ObjectSpan) + Farthest); }
  ObjectId objectOf(const llvm::GlobalValue& global);
  const Object& operator[](ObjectId object) const { return objects[object]; }
  ObjectId count() const { return objects.size(); }
  bool isFull() const { return objects.size() > MaxObjects / 2; }
  const Contents& contentsOf(const State& state, ObjectId object);

  /// A value of any type. That of a struct is the address of an object that holds it.
  Term valueOf(const llvm::Constant& constant);
  Term unknown(Origin origin, const llvm::Type& type, llvm::ArrayRef<Term> from = {});

  Targets resolve(const State& state, Term pointer);
  Term isNull(const State& state, Term pointer);
  Term distance(const State& state, Term to, Term from);

  Term load(State& state, Term pointer, Scalar type);
  Term load(State& state, Term pointer, llvm::Type& type);
  void store(State& state, Term pointer, Term value, Scalar type);
  void store(State& state, Term pointer, Term value, llvm::Type& type);
  void copy(State& state, Term to, Term from, Term length);
  void fill(State& state, Term pointer, Term length, Filling::Kind kind, Origin origin = Lost);
  std::optional<std::string> textAt(const State& state, Term pointer);

  void forget(State& state, ObjectId object, Origin origin, int64_t start = -Farthest, int64_t end = Farthest);
  void forgetEscaped(State& state, Origin origin, llvm::function_ref<bool(ObjectId)> among = nullptr);
  void escape(ObjectId object);
  void escape(Term value);
  /// Lets all escape that the escaped objects point to.
  void spreadEscapes(const State& state);
  /// The objects of a function that returns. Joins and unknown code then have nothing to do for them.
  void release(State& state, llvm::ArrayRef<ObjectId> locals);
  /// From now on no state leads to the objects from `first` on, other than the program's variables and functions.
  /// Unknown code then need not forget them again and again.
  void abandon(ObjectId first);
  bool isAbandoned(ObjectId object, ObjectId first) const { return object >= first && !objects[object].global; }
  const std::vector<ObjectId>& escaped() const { return escapedObjects; }
  const std::vector<ObjectId>& escapedFunctions() const { return escapedCode; }

  /// Adds the objects that pointers among these pieces lead to, directly or through others.
  void addReachable(const State& state, llvm::ArrayRef<Piece> pieces, llvm::SetVector<ObjectId>& found);
  void addReachable(const State& state, Term value, llvm::SetVector<ObjectId>& found);

  /// Leaves the result in `first`, and gives the condition under which it was that one.
  Term join(State& first, const State& second);

  Bytes bytes;

private:
  ObjectId foreign(Term pointer);
  /// Leaves out the parts of the value that are in `seen`, and adds the others to it.
  void eachObject(Term value, llvm::DenseSet<Term>& seen, llvm::function_ref<void(ObjectId)> visit);
  bool resolve(const State& state, Term pointer, Term offset, Term condition, Targets& into);
  Term loadFrom(State& state, const Target& target, Scalar type);
  Term lookUp(State& state, const Target& target, Scalar type);
  Contents take(const State& state, Term pointer, int64_t length);
  void put(State& state, Term pointer, const Contents& part);
  void blur(State& state, const Target& target, Number length, Origin origin, llvm::ArrayRef<Piece> written);
  void writeConstant(const llvm::Constant& constant, int64_t at, bool names, Contents& into);

  Terms& terms;
  Paths& paths;
  const llvm::DataLayout& layout;
  uint64_t& work;
  std::deque<Object> objects;
  std::vector<ObjectId> escapedObjects;
  std::vector<ObjectId> escapedCode;
  std::vector<ObjectId> escapedVariables; ///< Those of them that can change. Most others are literals.
  /// The contents, and the number of escaped objects, when escapes were last spread.
  struct {
    ObjectTable objects;
    size_t count = 0;
  } spread;
  llvm::DenseSet<Term> escapedTerms;
  llvm::DenseMap<const llvm::Value*, ObjectId> globals;
  llvm::DenseMap<const llvm::Constant*, Term> constants;
  llvm::DenseMap<Term, ObjectId> foreigners;
};

} // namespace smemlint::host
