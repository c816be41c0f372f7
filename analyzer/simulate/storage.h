// Bytes of memory, each with what is known about its value.
#pragma once

#include "analyzer/ir/program.h"
#include "analyzer/simulate/footprint.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace smemlint::simulate {

class Storage {
public:
  void reach(uint64_t end) {
    if (end + sizeof(uint64_t) <= bytes.size()) return;
    bytes.resize(end + Slack);
    written.resize(bytes.size());
    unknowns.resize((bytes.size() / 4) + 1);
  }

  uint64_t load(uint64_t at, unsigned count) const {
    uint64_t value = 0;
    std::memcpy(&value, &bytes[at], sizeof value);
    return value & maskOf(8 * count);
  }

  void store(uint64_t at, unsigned count, uint64_t value, Unknowns dependsOn) {
    if (count == 4)
      std::memcpy(&bytes[at], &value, 4);
    else if (count == 8)
      std::memcpy(&bytes[at], &value, 8);
    else if (count == 1)
      bytes[at] = value;
    else
      std::memcpy(&bytes[at], &value, count);
    for (uint64_t word = at / 4; word * 4 < at + count; ++word)
      unknowns[word] = dependsOn | (count < 4 ? unknowns[word] : 0);
  }

  /// Gives the unknowns that some of the values have, and those that all have.
  std::pair<Unknowns, Unknowns> load(const PerLane<uint32_t>& positions, LaneMask lanes, const ir::Part& part,
                                     PerLane<uint64_t>& values) const {
    const uint64_t mask = maskOf(part.bits);
    const uint64_t offset = part.offset;
    const unsigned count = part.bytes();
    Unknowns some = 0;
    Unknowns every = ~Unknowns{0};
    for (const unsigned lane : EachLane(lanes)) {
      const uint64_t at = positions[lane] + offset;
      const Unknowns own = unknownsAt(at, count);
      values[lane] = load(at, sizeof(uint64_t)) & mask;
      some |= own;
      every &= own;
    }
    return {some, every};
  }

  /// The same bytes of each lane's own memory.
  struct Column {
    uint64_t start;
    uint64_t stride;
    LaneMask lanes;
    unsigned count;
  };

  Unknowns load(Column column, uint64_t mask, PerLane<uint64_t>& values) const {
    Unknowns all = 0;
    for (const unsigned lane : EachLane(column.lanes)) {
      const uint64_t at = column.start + (lane * column.stride);
      values[lane] = load(at, sizeof(uint64_t)) & mask;
      all |= unknownsAt(at, column.count);
    }
    return all;
  }

  void store(Column column, const PerLane<uint64_t>& values, Unknowns dependsOn) {
    if (column.count != 4 || (column.start | column.stride) % 4 != 0) {
      for (const unsigned lane : EachLane(column.lanes))
        store(column.start + (lane * column.stride), column.count, values[lane], dependsOn);
      return;
    }
    uint8_t* first = &bytes[column.start];
    Unknowns* firstUnknowns = &unknowns[column.start / 4];
    for (const unsigned lane : EachLane(column.lanes)) {
      std::memcpy(first + (lane * column.stride), &values[lane], 4);
      firstUnknowns[lane * column.stride / 4] = dependsOn;
    }
  }

  Unknowns unknownsAt(uint64_t at, unsigned count) const { return unknowns[at / 4] | unknowns[(at + count - 1) / 4]; }

  void markWritten(uint64_t at, unsigned count) {
    if (count == 4)
      std::memset(&written[at], 1, 4);
    else
      std::memset(&written[at], 1, count);
  }

  unsigned countWritten(uint64_t at, unsigned count) const {
    unsigned total = 0;
    for (; count >= sizeof(uint64_t); at += sizeof(uint64_t), count -= sizeof(uint64_t)) total += sumOf(marksAt(at));
    return total + sumOf(marksAt(at) & maskOf(8 * count));
  }

  /// For `count` bytes at each valid lane.
  bool areWritten(const Footprint& where, unsigned count) const {
    const uint32_t spread = where.last - where.first;
    if (where.valid == 0 || (spread <= ShortStretch && !std::memchr(&written[where.first], 0, spread + count)))
      return true;
    bool all = true;
    for (const unsigned lane : EachLane(where.valid)) all &= countWritten(where.position[lane], count) == count;
    return all;
  }

  /// The bytes from `at` to the first word of which nothing is written. The search stops at `limit`.
  uint64_t writtenFrom(uint64_t at, uint64_t limit) const {
    uint64_t length = 0;
    while (length < limit && at + length + 4 <= written.size() && countWritten(at + length, 4) != 0) length += 4;
    return length;
  }

private:
  static constexpr uint64_t Slack = 4096;
  static constexpr uint32_t ShortStretch = 2048;

  uint64_t marksAt(uint64_t at) const {
    uint64_t marks = 0;
    std::memcpy(&marks, &written[at], sizeof marks);
    return marks;
  }

  static unsigned sumOf(uint64_t marks) { return (marks * 0x0101'0101'0101'0101) >> 56; }

  std::vector<uint8_t> bytes;
  std::vector<uint8_t> written;
  std::vector<Unknowns> unknowns; ///< For each word.
};

} // namespace smemlint::simulate
