// What a Step sees of a cross-validation.
#pragma once

#include <numeric>
#include <vector>

#include "steps/cache.hpp"
#include "steps/targets.hpp"

namespace swarmfit {

// A matrix known by how it is derived. It is computed only when its values are asked for and the
// cache lacks them, so a hit late in a chain skips everything before it.
class Table {
 public:
  Table(Cache& cache, SharedMatrix values) : cache_(&cache), given_(std::move(values)) {}

  // `name` must tell apart everything, other than this table, that `make` depends on.
  Table derive(std::string_view name, std::function<Matrix()> make) const {
    Table child(*cache_, nullptr);
    child.key_.append(key_).append("/").append(name);
    child.make_ = std::move(make);
    return child;
  }
  SharedMatrix values() const { return given_ ? given_ : cache_->get(key_, make_); }
  SharedMatrix derived(std::string_view name, std::function<Matrix()> make) const {
    return derive(name, std::move(make)).values();
  }

 private:
  Cache* cache_;
  SharedMatrix given_;
  std::string key_;
  std::function<Matrix()> make_;
};

// One fold of a table. A Step may learn from the `train` rows alone.
struct Split {
  const Table& table;
  const std::string& name;
  std::span<const Index> train;
  std::span<const Index> test;
  const Targets& train_targets;
  // How many folds, this one included, split the same table.
  Index sharing_folds;
};

// Folds that each test one part of the rows and train on all the others, with every class.
struct Partition {
  // The rows, fold after fold, and where each fold starts in them (with the end added).
  std::vector<Index> order;
  std::vector<Index> starts;
  Targets ordered_targets;
};

inline std::vector<Index> index_range(Index count, Index first = 0) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

}  // namespace swarmfit
