#include "swarm/distinct.hpp"

#include <cmath>
#include <limits>
#include <unordered_map>

#include "swarm/subset.hpp"

namespace swarmfit {
namespace {

class Distinct final : public Optimizer {
 public:
  Distinct(const Setup& setup, std::unique_ptr<Optimizer> method)
      : space_(setup.space),
        dim_(std::ssize(space_)),
        batch_(setup.batch),
        columns_(setup.outputs.size()),
        method_(std::move(method)),
        random_(setup.seed, ~std::uint64_t(0)) {
    free_ = free_variables(space_);
    double points = 1;
    for (const Dimension& dimension : space_) points *= dimension.count();
    if (const double allowed = count_points(space_); allowed < 0x1p53) total_ = allowed;
    std::uint64_t place = 1;
    for (const Dimension& dimension : space_) {
      places_.push_back(points < 0x1p53 ? place : random_.bits() | 1);
      place *= std::uint64_t(dimension.count());
    }
  }

  Rows ask(Index most, double progress) override {
    fresh_.clear();
    for (Index round = 0; fresh_.empty(); ++round) {
      if (round > 0) answer();
      const Rows proposed = method_->ask(most, progress);
      wanted_.clear();
      for (const double* point : proposed) wanted_.push_back(record(point));
      if (fresh_.empty() && round < kIdleRounds) continue;
      // A method that only repeats itself has nothing better to offer than its neighbourhood.
      const Index least =
          std::min(most, fresh_.empty() ? std::max(batch_, std::ssize(proposed)) : batch_);
      while (std::ssize(fresh_) < least * dim_ && total_ != std::ssize(codes_)) {
        record_neighbour(proposed[random_.below(std::ssize(proposed))]);
      }
    }
    rows_.clear();
    for (Index i = 0; i < std::ssize(fresh_); i += dim_) rows_.push_back(&fresh_[i]);
    return rows_;
  }

  bool tell(const Scores& scores) override {
    values_.insert(values_.end(), scores.values.data, scores.values[scores.size()]);
    keys_.insert(keys_.end(), scores.keys.begin(), scores.keys.end());
    answer();
    return true;
  }

  bool takes_starts() const override { return method_->takes_starts(); }
  std::optional<Index> total() const override { return total_; }
  Population population() const override { return method_->population(); }

  void exchange(Archive& archive) override {
    method_->exchange(archive);
    archive(random_, codes_, values_, keys_, wanted_, unvisited_);
    for (Index i = std::ssize(record_of_); i < std::ssize(codes_); ++i) record_of_[codes_[i]] = i;
  }

 private:
  static constexpr Index kIdleRounds = 8;

  // The point's number in the grid, or a hash where that would not fit.
  std::uint64_t code_of(const double* point) const {
    std::uint64_t code = 0;
    for (const Index j : free_) code += places_[j] * std::uint64_t(space_[j].position(point[j]));
    return code;
  }

  // Where the point's scores are, or will be once the batch is told.
  Index record(const double* proposed) {
    snapped_.assign(proposed, proposed + dim_);
    double* point = snapped_.data();
    snap_subsets(space_, point);
    const auto [entry, is_new] = record_of_.try_emplace(code_of(point), std::ssize(codes_));
    if (is_new) {
      codes_.push_back(entry->first);
      fresh_.insert(fresh_.end(), point, point + dim_);
    }
    return entry->second;
  }

  // By a random walk, and where that finds nothing new, the first point of the grid that is.
  void record_neighbour(const double* from) {
    std::vector<double> point(from, from + dim_);
    snap_subsets(space_, point.data());
    for (Index steps = 0; record_of_.contains(code_of(point.data())); ++steps) {
      if (total_ && steps > 32) {
        point_at(space_, unvisited_++, point.data());
      } else if (const Index j = free_[random_.below(std::ssize(free_))]; space_[j].is_bit()) {
        flip_bit(space_, j, point.data(), random_);
      } else {
        const Dimension& each = space_[j];
        point[j] = each.encode(each.lo + each.step * random_.below(each.count()));
      }
    }
    record(point.data());
  }

  void answer() {
    std::vector<double> values, keys;
    for (const Index i : wanted_) {
      values.insert(values.end(), &values_[i * columns_], &values_[i * columns_] + columns_);
      keys.push_back(keys_[i]);
    }
    method_->tell({{values.data(), std::ssize(keys), columns_}, keys});
  }

  const Space space_;
  const Index dim_, batch_, columns_;
  const std::unique_ptr<Optimizer> method_;
  Random random_;
  std::vector<Index> free_;
  std::optional<Index> total_;
  std::vector<std::uint64_t> places_;

  // A record for each point, in the order of proposal.
  std::vector<std::uint64_t> codes_;
  std::vector<double> values_, keys_;
  std::unordered_map<std::uint64_t, Index> record_of_;
  Index unvisited_ = 0;

  std::vector<Index> wanted_;  // The records that the method waits for.
  std::vector<double> fresh_, snapped_;
  std::vector<const double*> rows_;
};

}  // namespace

bool is_countable(const Space& space) {
  return std::ranges::none_of(space, &Dimension::is_free_real);
}

std::unique_ptr<Optimizer> without_repeats(const Setup& setup, std::unique_ptr<Optimizer> method) {
  return std::make_unique<Distinct>(setup, std::move(method));
}

std::unique_ptr<Optimizer> without_repeated_subsets(const Setup& setup,
                                                    std::unique_ptr<Optimizer> method) {
  const bool may_repeat = !method->exhaustive() && !dynamic_cast<Distinct*>(method.get());
  if (!may_repeat || !has_subset(setup.space) || !is_countable(setup.space)) return method;
  return without_repeats(setup, std::move(method));
}

}  // namespace swarmfit
