#include "analyzer/lower/linear_address.h"

#include "analyzer/lower/memory_access.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

namespace smemlint {
namespace {

using llvm::Instruction;

/// Bounds the work on long chains and on values that are used many times over.
constexpr unsigned MaxVisits = 256;

class Lineariser {
public:
  explicit Lineariser(const llvm::DataLayout& layout) : layout(layout) {}

  void add(const llvm::Value* value, uint32_t scale) {
    using namespace llvm::PatternMatch;
    const llvm::Value* left = nullptr;
    const llvm::Value* right = nullptr;
    uint64_t amount = 0;
    const auto* operation = llvm::dyn_cast<llvm::Operator>(value);
    if (match(value, m_ConstantInt(amount))) {
      address.constant = sum(address.constant, scale * static_cast<uint32_t>(amount));
    } else if (isSharedVariable(*value) && scale == 1 && !address.array) {
      address.array = value;
    } else if (!operation || ++visits > MaxVisits) {
      addTerm(value, scale);
    } else if (keepsLowBits(*operation)) {
      add(operation->getOperand(0), scale);
    } else if (match(value, m_AddLike(m_Value(left), m_Value(right))) ||
               match(value, m_Sub(m_Value(left), m_Value(right)))) {
      add(left, scale);
      add(right, operation->getOpcode() == Instruction::Sub ? -scale : scale);
    } else if (match(value, m_c_Mul(m_Value(left), m_ConstantInt(amount)))) {
      add(left, scale * static_cast<uint32_t>(amount));
    } else if (match(value, m_Shl(m_Value(left), m_ConstantInt(amount))) && amount < 32) {
      add(left, scale << amount);
    } else if (!addElement(*operation, scale)) {
      addTerm(value, scale);
    }
  }

  LinearAddress take() {
    address.terms.remove_if([](const auto& term) { return term.second == 0; });
    return std::move(address);
  }

private:
  static int32_t sum(int32_t left, uint32_t right) { return static_cast<int32_t>(static_cast<uint32_t>(left) + right); }

  static bool keepsLowBits(const llvm::Operator& operation) {
    const auto wide = [](const llvm::Type* type) {
      return type->isPointerTy() || (type->isIntegerTy() && type->getIntegerBitWidth() >= 32);
    };
    return Instruction::isCast(operation.getOpcode()) && wide(operation.getType()) &&
           wide(operation.getOperand(0)->getType());
  }

  void addTerm(const llvm::Value* value, uint32_t scale) { address.terms[value] = sum(address.terms[value], scale); }

  bool addElement(const llvm::Operator& operation, uint32_t scale) {
    const auto* element = llvm::dyn_cast<llvm::GEPOperator>(&operation);
    if (!element) return false;
    const unsigned bits = layout.getIndexTypeSizeInBits(element->getType());
    llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> indices;
    llvm::APInt offset(bits, 0);
    if (!element->collectOffset(layout, bits, indices, offset)) return false;
    add(element->getPointerOperand(), scale);
    address.constant = sum(address.constant, scale * static_cast<uint32_t>(offset.getZExtValue()));
    for (const auto& [index, stride] : indices) add(index, scale * static_cast<uint32_t>(stride.getZExtValue()));
    return true;
  }

  const llvm::DataLayout& layout;
  LinearAddress address;
  unsigned visits = 0;
};

} // namespace

LinearAddress linearise(const llvm::Value& pointer, const llvm::DataLayout& layout) {
  Lineariser lineariser(layout);
  lineariser.add(&pointer, 1);
  return lineariser.take();
}

} // namespace smemlint
