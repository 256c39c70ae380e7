#pragma once

#include <vector>

#include "swarm/archive.hpp"

namespace swarmfit {

// The best value after each iteration. When it is full it drops every other entry and records
// half as often, so a run of any length takes bounded memory.
class History {
 public:
  struct Entry {
    Index evaluations;
    double best;
  };

  void record(Index iteration, Entry entry) {
    if ((iteration & (spacing_ - 1)) != 0) return;
    if (std::ssize(entries_) == kCapacity) {
      for (Index i = 0; i < kCapacity / 2; ++i) entries_[i] = entries_[2 * i];
      entries_.resize(kCapacity / 2);
      spacing_ *= 2;
    }
    entries_.push_back(entry);
  }

  std::vector<Entry> ending_with(Entry latest) const {
    std::vector<Entry> entries = entries_;
    const Index recorded = entries.empty() ? 0 : entries.back().evaluations;
    if (latest.evaluations > recorded) entries.push_back(latest);
    return entries;
  }

  void exchange(Archive& archive) { archive(entries_, spacing_); }

 private:
  static constexpr Index kCapacity = 1 << 14;

  std::vector<Entry> entries_;
  Index spacing_ = 1;
};

}  // namespace swarmfit
