// Asynchronous accesses, kept whole for as long as nothing needs their single words.
//
// A tile is copied in, multiplied and overwritten as one piece, and thousands of words would each repeat one check.
#pragma once

#include "analyzer/observe/races/touch.h"

#include <vector>

namespace smemlint::observe {

class InFlight {
public:
  size_t size() const { return touches.size(); }

  void add(const Touch& touch) {
    stretches.push_back(touch.words);
    touches.push_back(touch);
    all.cover(touch.words);
  }

  /// Gives false if none with the same stretch is chosen.
  bool replace(const Touch& touch, auto isChosen) {
    for (size_t index = 0; index < stretches.size(); ++index) {
      if (stretches[index] != touch.words || !isChosen(touches[index])) continue;
      touches[index] = touch;
      return true;
    }
    return false;
  }

  /// Asks about each that meets `words`, from the oldest on, and drops those for which `isDone` gives true.
  void settle(const Stretch& words, auto isDone) {
    if (!words.meets(all)) return;
    size_t kept = 0;
    while (kept < stretches.size() && !stretches[kept].meets(words)) ++kept;
    for (size_t next = kept; next < stretches.size(); ++next) {
      if (stretches[next].meets(words) && isDone(touches[next])) continue;
      if (kept != next) {
        stretches[kept] = stretches[next];
        touches[kept] = touches[next];
      }
      ++kept;
    }
    stretches.resize(kept);
    touches.resize(kept);
    if (kept == 0) all = {};
  }

private:
  std::vector<Stretch> stretches; ///< Those of the touches, which are much larger.
  std::vector<Touch> touches;
  Stretch all;
};

} // namespace smemlint::observe
