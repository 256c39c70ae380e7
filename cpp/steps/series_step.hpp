#pragma once

#include "steps/curves.hpp"

namespace swarmfit {

// A Step that takes recordings, and gives recordings or a table.
class SeriesStep : public Step {
 public:
  virtual State learn(const Curves&, const Targets&) const { return {}; }
  virtual Joined<> transform(const State&, const Curves&) const = 0;
  // True if transform() gives one row a recording, which then stands for a row of a table.
  virtual bool gives_table() const { return false; }

  // For a step that learns nothing: all of some packed recordings, transformed.
  Matrix transform_packed(ConstView packed) const;
  Matrix transform_split(const Split&) const final;
  void apply(const State&, ConstView, MatrixView) const final;

 private:
  Matrix for_next_step(Joined<> result) const;
};

// A SeriesStep that treats each recording by itself.
class RecordingWiseStep : public SeriesStep {
 public:
  bool learns() const override { return false; }
};

inline const SeriesStep* as_series_step(const Step& step) {
  return dynamic_cast<const SeriesStep*>(&step);
}

}  // namespace swarmfit
