// What a Step sees of a cross-validation.
#pragma once

#include <numeric>
#include <vector>

#include "base/indices.hpp"
#include "steps/cache.hpp"
#include "steps/targets.hpp"

namespace swarmfit {

// A matrix known by how it is derived. It is computed only when its values are asked for and no
// cache has them, so a hit late in a chain skips everything before it.
class Table {
 public:
  // Fresh memory costs as much as a cheap step, so keep only what another candidate will want.
  enum class Life { candidate, search };

  Table(Cache& kept, SharedMatrix values) : kept_(&kept), given_(std::move(values)) {}

  // The same table, whose short-lived derivatives go to `scratch`.
  Table using_scratch(Cache& scratch) const {
    Table same = *this;
    same.scratch_ = &scratch;
    return same;
  }

  // `name` must tell apart everything, other than this table, that `make` depends on.
  Table derive(std::string_view name, std::function<Matrix()> make, Life life) const {
    Table child(*kept_, nullptr);
    child.scratch_ = scratch_;
    child.home_ = life == Life::search ? kept_ : scratch_;
    child.key_.append(key_).append("/").append(name);
    child.make_ = std::move(make);
    return child;
  }
  SharedMatrix derived(std::string_view name, std::function<Matrix()> make,
                       Life life = Life::search) const {
    return derive(name, std::move(make), life).values();
  }

  SharedMatrix values() const { return given_ ? given_ : home_->get(key_, make_); }
  // A view with no data, which outlives the values.
  ConstView shape() const {
    const SharedMatrix sizes = derived("shape", [&] {
      Matrix sizes = Matrix::filled(1, 2, values()->rows);
      sizes.data[1] = values()->cols;
      return sizes;
    });
    return {nullptr, static_cast<Index>(sizes->data[0]), static_cast<Index>(sizes->data[1])};
  }

 private:
  Cache* kept_;
  Cache* scratch_ = nullptr;
  Cache* home_ = nullptr;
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

}  // namespace swarmfit
