// A sleeping copy of this process, which carries on from where it was made each time that it is asked.
#pragma once

#include <memory>
#include <optional>
#include <string>

namespace smemlint::driver {

class ProcessCopy {
public:
  /// Gives null if the system refuses. It returns again for each question, in a process of its own that `question`
  /// tells from the original. That process must end with `answer`.
  static std::unique_ptr<ProcessCopy> make();
  ProcessCopy(const ProcessCopy&) = delete;
  ~ProcessCopy();

  /// Nothing if the copy has failed.
  std::optional<std::string> ask(const std::string& text) const;

  const std::optional<std::string>& question() const { return asked; }
  [[noreturn]] void answer(const std::string& text) const;

private:
  ProcessCopy() = default;
  void serve();
  bool put(const std::string& text) const;
  std::optional<std::string> take() const;

  int box = -1;  ///< A file in memory that holds the latest question or answer.
  int bell = -1; ///< A socket by which each side says that it has filled the box.
  int process = -1;
  std::optional<std::string> asked;
};

} // namespace smemlint::driver
