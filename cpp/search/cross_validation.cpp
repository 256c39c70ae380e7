#include "search/cross_validation.hpp"

#include "base/pool.hpp"
#include "linalg/statistics.hpp"
#include "steps/column_subsets.hpp"
#include "steps/series_step.hpp"

namespace swarmfit {
namespace {

// Asking the system takes as long as a small search, so one answer serves for a second.
double recently_available_memory() {
  using Clock = std::chrono::steady_clock;
  thread_local Clock::time_point expiry;
  thread_local double bytes;
  if (const auto now = Clock::now(); now >= expiry) {
    bytes = available_memory();
    expiry = now + std::chrono::seconds(1);
  }
  return bytes;
}

// Enough for each fold's transformed rows and distances, and for what the model keeps of each
// kernel that candidates share, within a quarter of the free memory.
double cache_capacity(Samples x, std::span<const FoldRows> folds, std::span<const Slot> slots) {
  constexpr double kLeast = 256 << 20;
  const double tables = 8.0 * (folds.size() + 1) * (std::pow(x.count(), 2) + 2.0 * x.rows * x.cols);
  double kernels = 0, of_kernel = 0;
  for (const Slot& slot : slots) {
    for (const StepTemplate& option : slot.options)
      kernels = std::max<double>(kernels, option.settings.outlook.shared_kernels);
  }
  for (const FoldRows& fold : folds) of_kernel += 8.0 * fold.train.size() * fold.test.size();
  return std::min(std::max(kLeast, tables) + kernels * of_kernel, recently_available_memory() / 4);
}

std::optional<Partition> find_partition(std::span<const FoldRows> folds, const Targets& targets,
                                        Index rows) {
  Partition partition{{}, {0}, {}};
  std::vector<Index> tested_by(rows, -1), trained_by(rows, -1);
  for (Index k = 0; k < std::ssize(folds); ++k) {
    if (std::ssize(folds[k].train) + std::ssize(folds[k].test) != rows) return {};
    for (const Index row : folds[k].test) {
      if (std::exchange(tested_by[row], k) != -1) return {};
      partition.order.push_back(row);
    }
    for (const Index row : folds[k].train) {
      if (tested_by[row] == k || std::exchange(trained_by[row], k) == k) return {};
    }
    partition.starts.push_back(std::ssize(partition.order));
  }
  if (std::ssize(partition.order) != rows) return {};
  partition.ordered_targets = targets.take(partition.order);
  return partition;
}

// A chain, with its leading steps that learn nothing turned into one table for all folds.
struct Candidate {
  std::vector<Link> chain;
  std::span<const Link> rest;
  std::vector<Index> columns;  // Empty unless the search is among subsets of them.
  Cache scratch;
  Table table;

  Candidate(std::vector<Link> links, std::vector<Index> chosen, const Table& data)
      : chain(std::move(links)),
        rest(chain),
        columns(std::move(chosen)),
        table(data.using_scratch(scratch)) {
    if (!columns.empty()) {
      // No other candidate has these columns, so nothing that follows from them is kept.
      table = Table(scratch, nullptr)
                  .using_scratch(scratch)
                  .derive(
                      "columns", [this, &data] { return take_columns(*data.values(), columns); },
                      Table::Life::candidate);
    }
    take_leading_series_steps();
    std::vector<const Step*> steps;
    std::string key;
    for (; rest.size() > 1 && !rest[0].step->learns(); rest = rest.subspan(1)) {
      steps.push_back(rest[0].step.get());
      key += rest[0].key;
    }
    if (steps.empty()) return;
    table = table.derive(
        key, [steps, source = table] { return apply_row_wise(steps, *source.values()); },
        Table::Life::candidate);
  }

  void take_leading_series_steps() {
    const auto leads = [](const Link& link) {
      return link.step->learns() ? nullptr : as_series_step(*link.step);
    };
    for (; const SeriesStep* step = leads(rest[0]); rest = rest.subspan(1)) {
      const bool reused = rest[1].varies || !leads(rest[1]);
      table = table.derive(
          rest[0].key, [step, source = table] { return step->transform_packed(*source.values()); },
          reused ? Table::Life::search : Table::Life::candidate);
    }
  }

  const PredictsFromColumns* column_reader() const {
    if (columns.empty() || chain.size() > 1) return nullptr;
    return dynamic_cast<const PredictsFromColumns*>(chain[0].step.get());
  }
  bool shares_folds() const {
    return column_reader() || (rest.size() == 1 && rest[0].step->shares_folds());
  }
  Matrix predict_partition(const Table& data, std::span<const Index> reference,
                           const Partition& partition) const {
    const auto* reader = column_reader();
    return reader ? reader->predict_from_columns({data, columns, reference}, partition)
                  : rest[0].step->predict_partition(table, partition);
  }
};

// A candidate that cannot be fitted scores worst; the search goes on.
template <class Work>
void note_failure(std::string& error, const Work& work) {
  try {
    work();
  } catch (const NumericalFailure&) {
  } catch (const std::invalid_argument& failure) {
    error = failure.what();
  }
}

}  // namespace

Index Samples::count() const { return recordings ? unpack(*this).size() : rows; }

CrossValidation::CrossValidation(Samples x, Targets targets, std::vector<FoldRows> folds,
                                 std::vector<Slot> slots, Scoring scoring,
                                 std::vector<double> transformer_weights,
                                 std::vector<Index> bit_of_column)
    : cache_(cache_capacity(x, folds, slots)),
      data_(cache_, std::make_shared<const Matrix>(Matrix::copy_of(x))),
      recordings_(x.recordings),
      slots_(std::move(slots)),
      scoring_(std::move(scoring)),
      bit_of_column_(std::move(bit_of_column)) {
  require(bit_of_column_.empty() || std::ssize(bit_of_column_) == x.cols,
          "each column needs a bit");
  require_finite(x, "X");
  require(!scoring_.metrics.empty(), "there is no scorer");
  const bool classifies = scoring_.metrics[0]->of_classes;
  for (const Metric* metric : scoring_.metrics) {
    require(classifies == (metric->of_classes != nullptr), "the scorers mix classes and numbers");
  }
  const Index count = x.count();
  targets.require_rows(count, classifies);
  require(!folds.empty(), "cv gave no splits");
  for (const FoldRows& fold : folds) {
    for (const auto* rows : {&fold.train, &fold.test}) {
      require(!rows->empty(), "cv gave a split with no training rows or no test rows");
      const auto [least, most] = std::ranges::minmax(*rows);
      require(least >= 0 && most < count, "cv gave row ", least < 0 ? least : most, ", but X has ",
              count, " rows");
    }
  }
  partition_ = find_partition(folds, targets, count);
  for (FoldRows& rows : folds) {
    const Fold& fold =
        folds_.emplace_back(make_fold(std::move(rows), targets, transformer_weights));
    const Training& model = fold.model();
    const bool lacks_class = classifies && model.targets.class_count() < targets.class_count();
    if (lacks_class || model.rows.size() < fold.plain.rows.size()) partition_.reset();
  }
}

CrossValidation::Training CrossValidation::Training::with_weights(
    const std::vector<double>& weights, const char* suffix, bool keep_zeros) const {
  const std::vector<double> own = take_values(weights, rows);
  require(std::ranges::max(own) > 0, "sample_weight is zero for every training row of ", name);
  std::vector<Index> kept = fitted_rows;
  std::erase_if(kept, [&](Index i) { return !keep_zeros && own[i] == 0; });
  Training weighted{name + suffix, take_values(rows, kept), kept, targets.take(kept)};
  weighted.targets.weights = take_values(own, kept);
  return weighted;
}

CrossValidation::Fold CrossValidation::make_fold(
    FoldRows rows, const Targets& targets, const std::vector<double>& transformer_weights) const {
  const Index train_size = std::ssize(rows.train), test_size = std::ssize(rows.test);
  Fold fold;
  fold.plain = {"fold " + std::to_string(folds_.size()), rows.train, index_range(train_size),
                targets.take(rows.train)};
  fold.plain.targets.weights.clear();
  // A transformer must also transform the rows that count for nothing.
  if (!transformer_weights.empty()) {
    fold.of_transformers = fold.plain.with_weights(transformer_weights, " weighted", true);
  }
  if (!targets.weights.empty()) {
    fold.of_model = fold.plain.with_weights(targets.weights, " of the model", false);
  }

  Targets test = targets.take(rows.test);
  const std::vector<Index>& known = fold.model().targets.classes;
  fold.test_classes = take_values(test.classes, test.labels);
  for (const Index label : fold.test_classes) {
    const auto found = std::ranges::find(known, label);
    fold.test_columns.push_back(found == known.end() ? -1 : found - known.begin());
  }
  fold.test_numbers = std::move(test.numbers);
  fold.test_weights = take_values(scoring_.weights, rows.test);
  fold.test_weights.resize(test_size, 1.0);
  require(std::ranges::max(fold.test_weights) > 0, "sample_weight is zero for every test row of ",
          fold.plain.name);
  fold.fitted_test = index_range(test_size, train_size);
  fold.test = std::move(rows.test);
  return fold;
}

void CrossValidation::score(std::span<Trial> trials) {
  constexpr Index kAllFolds = -1;
  const Index fold_count = std::ssize(folds_);
  if (!bit_of_column_.empty()) follow_with_reference(trials);
  const Table data = data_.using_scratch(*of_reference_);
  // Each task owns a share of its candidate, whose scratch memory goes with the last of them.
  std::vector<std::tuple<std::shared_ptr<Candidate>, Index, Index>> tasks;
  for (Index t = 0; t < std::ssize(trials); ++t) {
    note_failure(trials[t].error, [&] {
      const std::vector<double>& point = trials[t].point;
      const auto candidate = std::make_shared<Candidate>(links_of(point), columns_of(point), data_);
      if (partition_ && candidate->shares_folds())
        return tasks.push_back({candidate, t, kAllFolds});
      for (Index k = 0; k < fold_count; ++k) tasks.push_back({candidate, t, k});
    });
  }

  std::vector<Outcome> outcomes(trials.size() * fold_count);
  const auto outcomes_of = [&](Index t) {
    return std::span(outcomes).subspan(t * fold_count, fold_count);
  };
  parallel_for(std::ssize(tasks), [&](Index task) {
    std::shared_ptr<Candidate> candidate;
    Index t, k;
    std::tie(candidate, t, k) = std::move(tasks[task]);
    const Step& model = *candidate->chain.back().step;
    Outcome& outcome = outcomes_of(t)[std::max<Index>(k, 0)];
    note_failure(outcome.error, [&] {
      if (k == kAllFolds) {
        return judge_all_folds(model, candidate->predict_partition(data, reference_, *partition_),
                               outcomes_of(t));
      }
      outcome = judge(model, folds_[k], predict_fold(candidate->table, candidate->rest, folds_[k]));
    });
  });

  for (Index t = 0; t < std::ssize(trials); ++t) {
    for (Outcome& outcome : outcomes_of(t)) {
      trials[t].scores.push_back(outcome.score);
      outcome.other_scores.resize(scoring_.metrics.size() - 1, NAN);
      std::ranges::copy(outcome.other_scores, std::back_inserter(trials[t].other_scores));
      trials[t].penalty += outcome.penalty / fold_count;
      if (trials[t].error.empty()) trials[t].error = outcome.error;
    }
  }
}

std::vector<Matrix> CrossValidation::held_out_outputs(const std::vector<double>& point) {
  const Candidate candidate(links_of(point), columns_of(point), data_);
  std::vector<Matrix> outputs(folds_.size());
  parallel_for(std::ssize(folds_), [&](Index k) {
    outputs[k] = predict_fold(candidate.table, candidate.rest, folds_[k]);
  });
  return outputs;
}

std::vector<Link> CrossValidation::links_of(const std::vector<double>& point) {
  std::vector<Link> chain = build_chain(slots_, point, recordings_);
  // Keys are joined, copied and hashed for every fold, so each is replaced by a serial number.
  for (Link& link : std::span(chain).first(chain.size() - 1)) {
    const std::size_t serial = serials_.try_emplace(link.key, serials_.size()).first->second;
    link.key = std::to_string(serial).append(";");
  }
  return chain;
}

std::vector<Index> CrossValidation::columns_of(const std::vector<double>& point) const {
  std::vector<Index> columns;
  for (Index j = 0; j < std::ssize(bit_of_column_); ++j) {
    if (point.at(bit_of_column_[j]) != 0) columns.push_back(j);
  }
  require(columns.empty() == bit_of_column_.empty(), "the subset has no column");
  return columns;
}

// It moves only when the candidates have left it some way behind, since that loses its cache.
void CrossValidation::follow_with_reference(std::span<const Trial> trials) {
  constexpr Index kLargestLag = 16;
  std::vector<Index> usual, lag;
  for (Index j = 0; j < std::ssize(bit_of_column_); ++j) {
    const auto has_it = [&](const Trial& trial) { return trial.point.at(bit_of_column_[j]) != 0; };
    if (2 * std::ranges::count_if(trials, has_it) > std::ssize(trials)) usual.push_back(j);
  }
  std::ranges::set_symmetric_difference(usual, reference_, std::back_inserter(lag));
  if (std::ssize(lag) <= kLargestLag) return;
  reference_ = std::move(usual);
  of_reference_.emplace();
}

Matrix CrossValidation::predict_fold(const Table& start, std::span<const Link> chain,
                                     const Fold& fold) const {
  Cache scratch;
  // Each table's recipe refers to the one before, so none may move.
  std::vector<Table> tables;
  tables.reserve(chain.size());
  const auto last_split = [&](const Training& train) {
    if (tables.empty()) {
      return Split{start, train.name, train.rows, fold.test, train.targets, std::ssize(folds_)};
    }
    return Split{tables.back(), train.name, train.fitted_rows, fold.fitted_test, train.targets, 1};
  };
  for (std::size_t k = 0; k + 1 < chain.size(); ++k) {
    const Step& step = *chain[k].step;
    const Split split =
        last_split(chain[k].weighted && fold.of_transformers ? *fold.of_transformers : fold.plain);
    const bool reused = chain[k + 1].varies && !step.caches_transform();
    tables.push_back(split.table.using_scratch(scratch).derive(
        chain[k].key + split.name, [&step, split] { return step.transform_split(split); },
        reused ? Table::Life::search : Table::Life::candidate));
  }
  return chain.back().step->predict_split(last_split(fold.model()));
}

void CrossValidation::judge_all_folds(const Step& model, ConstView outputs,
                                      std::span<Outcome> outcomes) const {
  for (Index k = 0; k < std::ssize(folds_); ++k) {
    outcomes[k] = judge(model, folds_[k],
                        outputs.row_range(partition_->starts[k], std::ssize(folds_[k].test)));
  }
}

CrossValidation::Outcome CrossValidation::judge(const Step& model, const Fold& fold,
                                                ConstView outputs) const {
  const std::vector<Index>& classes = fold.model().targets.classes;
  const Metric& first = *scoring_.metrics[0];
  require(outputs.cols == (first.of_classes ? std::ssize(classes) : fold.test_numbers.cols),
          "the last step does not predict what '", first.name, "' scores");
  const std::vector<double>& weights = fold.test_weights;
  std::vector<Index> predicted(first.of_classes ? outputs.rows : 0);
  const double total = std::reduce(weights.begin(), weights.end());
  double loss = 0;
  for (Index i = 0; i < std::ssize(predicted); ++i) {
    predicted[i] = classes[argmax(outputs[i], outputs.cols)];
    loss +=
        weights[i] * model.class_loss({outputs[i], classes.size()}, fold.test_columns[i]) / total;
  }
  if (!std::isfinite(loss)) return {};
  const auto score = [&](const Metric& metric) {
    return metric.of_classes ? metric.of_classes(fold.test_classes, predicted, weights)
                             : metric.of_numbers(fold.test_numbers, outputs, weights);
  };
  Outcome outcome{score(first), scoring_.loss_weight * loss / (1 + loss), {}};
  for (const Metric* other : std::span(scoring_.metrics).subspan(1)) {
    outcome.other_scores.push_back(score(*other));
  }
  return outcome;
}

}  // namespace swarmfit
