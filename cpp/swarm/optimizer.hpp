#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "swarm/archive.hpp"
#include "swarm/scores.hpp"
#include "swarm/space.hpp"

namespace swarmfit {

// Points by address, so that a batch can be any of an optimiser's rows without a copy.
using Rows = std::span<const double* const>;

struct Population {
  ConstView points;
  std::span<const double> keys;
};

// A search method, as a state machine in search coordinates. Budgets, the best point and NaN are
// the business of Run. Batches may differ in size, and a method may wrap others.
class Optimizer {
 public:
  virtual ~Optimizer() = default;

  // From 1 to `most` points in the box, valid until tell(). `progress` goes from 0 to 1 over a run.
  virtual Rows ask(Index most, double progress) = 0;
  // Returns whether this batch ended an iteration. The first population counts as one.
  virtual bool tell(const Scores& scores) = 0;

  // Whether it begins with the Setup's starting points. If not, the run evaluates them apart.
  virtual bool takes_starts() const { return false; }
  // Whether it has converged, so that a wrapper should go on with another.
  virtual bool finished() const { return false; }
  // How many points there are to propose, if they run out.
  virtual std::optional<Index> total() const { return {}; }
  // Whether it is meant to propose them all, and so has no default budget.
  virtual bool exhaustive() const { return false; }
  virtual Population population() const { return {}; }
  // Lists all that changes after construction.
  virtual void exchange(Archive&) {}
};

using OptionValues = std::map<std::string, std::variant<double, std::string>>;

// A method's own settings. It reads each with its default, and any left unread are an error.
class Options {
 public:
  explicit Options(const OptionValues& given) : given_(given) {}

  double number(const char* name, double fallback, double least, double most);
  // The position of the given word among `words`, whose first is the default.
  Index word(const char* name, std::initializer_list<const char*> words);
  void refuse_unread(const std::string& method) const;

 private:
  const OptionValues::mapped_type* read(const char* name);

  const OptionValues& given_;
  std::vector<const char*> known_;
};

// What a method is constructed from.
struct Setup {
  const Space& space;
  std::optional<Index> population;
  Index evaluations;  // The budget, as far as it is known.
  std::uint64_t seed;
  ConstView starts = {};  // Points to evaluate first, in search coordinates.
  Index batch = 1;        // How many points the objective can score in the time of one.
  Outputs outputs = {};
};

using OptimizerFactory = std::unique_ptr<Optimizer> (*)(const Setup&, Options&);

bool add_method(const char* name, OptimizerFactory factory);
std::vector<std::string> method_names();
std::unique_ptr<Optimizer> make_optimizer(const std::string& method, const Setup& setup,
                                          const OptionValues& options);

// A method's file ends with: const bool registered = register_method<Class>("name");
template <class Method>
bool register_method(const char* name) {
  return add_method(name, [](const Setup& setup, Options& options) -> std::unique_ptr<Optimizer> {
    return std::make_unique<Method>(setup, options);
  });
}

}  // namespace swarmfit
