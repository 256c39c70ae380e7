#pragma once

#include <atomic>
#include <mutex>

#include "swarm/run.hpp"

namespace swarmfit {

// At most `most` of the positions 0 ... count - 1, evenly spread, with the first and the last.
std::vector<Index> curve_positions(Index count, Index most);

// Independent runs, one to a thread at a time. Each gives the bits that it would give alone.
// While one thread is in work(), another may call take() and cancel().
class Batch {
 public:
  // Runs that differ only in their seed.
  struct Group {
    Index id;
    Objective* objective;  // A CompiledObjective, or one that several threads may use at once.
    Space space;
    RunSettings settings;
    Index curve_points;
    std::vector<std::uint64_t> seeds;
  };

  struct Outcome {
    Index id;
    std::uint64_t seed;
    bool failed = false;
    double value = NAN;
    Index evaluations = 0;
    double seconds = 0;
    std::vector<double> point = {};
    std::vector<Index> curve_evaluations = {};
    std::vector<double> curve_values = {};
  };

  void add(Group group);
  // Makes the runs in order.
  void work(int threads);
  // Makes work() abandon the runs in progress and return.
  void cancel() { cancelled_ = true; }
  // The runs that have ended since the last call.
  std::vector<Outcome> take();

 private:
  static Outcome make_run(const Group& group, std::uint64_t seed);

  std::vector<Group> groups_;
  std::vector<Index> starts_ = {0};  // Each group's first run, and then the total.
  std::atomic<bool> cancelled_ = false;
  std::mutex mutex_;
  std::vector<Outcome> finished_;
};

}  // namespace swarmfit
