#include "analyzer/input/ptx/module/labels.h"

#include "analyzer/model/source_error.h"

namespace smemlint::ptx {
namespace {

using Kind = Statement::Kind;

struct ScopedStatement {
  Statement* statement;
  const Location* location;
  size_t scope;
};

class Labels {
public:
  explicit Labels(std::vector<BodyLine>& body) {
    size_t scope = 0;
    for (BodyLine& line : body) {
      auto* statement = std::get_if<Statement>(&line.content);
      if (!statement) continue;
      if (statement->kind == Kind::OpenScope) parents.push_back(std::exchange(scope, parents.size()));
      if (statement->kind == Kind::CloseScope) scope = parents[scope];
      statements.push_back({statement, &line.location, scope});
    }
  }

  llvm::Error resolve(const std::string& path) {
    const auto failure = [&](const ScopedStatement& at, const std::string& name, const char* why) {
      return errorAt({path, at.location->line, at.location->column}, "the label '" + name + "' " + why);
    };
    for (const auto& [index, each] : llvm::enumerate(statements)) {
      if (each.statement->kind != Kind::Label) continue;
      if (!defined.try_emplace({each.scope, each.statement->text}, index).second)
        return failure(each, each.statement->text, "is defined twice");
      each.statement->text = std::to_string(index);
    }
    for (const ScopedStatement& each : statements) {
      Statement& use = *each.statement;
      if (use.kind != Kind::Instruction || use.operands.empty()) continue;
      const std::string& opcode = use.words.front();
      if (opcode != "bra" && opcode != "brx") continue;
      Operand& target = use.operands.back();
      const auto label = find(target.name, each.scope);
      if (!label) return failure(each, target.name, "is not defined");
      if (opcode == "bra") {
        target.name = std::to_string(*label);
        continue;
      }
      const ScopedStatement& list = statements[std::min(*label + 1, statements.size() - 1)];
      if (!list.statement->has("branchtargets") || list.statement->operands.empty())
        return failure(each, target.name, "names no .branchtargets");
      target = {.kind = Operand::Kind::List};
      for (const Operand& member : list.statement->operands) {
        const auto place = find(member.name, list.scope);
        if (!place) return failure(list, member.name, "is not defined");
        target.parts.push_back({.name = std::to_string(*place)});
      }
    }
    return llvm::Error::success();
  }

private:
  std::optional<size_t> find(const std::string& name, size_t scope) const {
    for (;; scope = parents[scope]) {
      if (const auto found = defined.find({scope, name}); found != defined.end()) return found->second;
      if (scope == 0) return std::nullopt;
    }
  }

  std::vector<size_t> parents{0}; ///< By scope.
  std::vector<ScopedStatement> statements;
  std::map<std::pair<size_t, std::string>, size_t> defined; ///< Indexes `statements`.
};

} // namespace

llvm::Error resolveLabels(std::vector<BodyLine>& body, const std::string& path) { return Labels(body).resolve(path); }

} // namespace smemlint::ptx
