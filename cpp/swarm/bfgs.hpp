#pragma once

#include "swarm/curvature.hpp"
#include "swarm/line_search.hpp"
#include "swarm/stepwise.hpp"

namespace swarmfit {

// One descent by BFGS with finite differences, to a local minimum in the box. It moves the real
// variables, measured in shares of the box, and leaves the discrete ones as they are.
class Descent final : public Stepwise {
 public:
  Descent(const Setup& setup, const Origin& origin);

 private:
  enum class Phase { start, slopes, line };

  Index propose() override;
  bool learn(const Scores& scores) override;
  void exchange_own(Archive& archive) override;

  void begin_slopes();
  void plan_probes(Index k);
  // Returns whether the point was inside the box before it was clipped.
  bool place(Curvature::Direction direction, double multiple, double* out) const;
  void take_slopes();
  bool begin_line();
  void end_line();
  void stall();

  std::vector<Index> real_;
  const Index count_, batch_;
  const double reach_, rival_;
  const bool logarithmic_;
  const std::unique_ptr<Curvature> curvature_;

  Phase phase_ = Phase::start;
  std::vector<double> point_;
  double value_;
  double gain_ = NAN;         // Of the last iteration that gained.
  double recent_gain_ = NAN;  // A fading sum of those.
  bool central_;
  Index stalls_ = 0;

  // Each direction has one probe, or two with central differences.
  std::vector<Knot> probes_;
  Index probed_ = 0;
  std::vector<double> slopes_, move_, step_, trials_;
  bool compares_ = false;  // Whether slopes_ and move_ are in today's directions.
  std::vector<char> held_;
  LineSearch line_;
};

}  // namespace swarmfit
