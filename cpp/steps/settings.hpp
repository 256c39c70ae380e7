#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// A matrix is shared, because a search copies the settings for each candidate.
using Setting = std::variant<std::monostate, double, std::string, std::vector<double>,
                             std::shared_ptr<const Matrix>>;

// What a search will ask of a Step, which can then do at once what many candidates need.
struct Outlook {
  // The most that the search may set `setting` to, or 0.
  Index largest_of(std::string_view setting) const;

  std::map<std::string, double, std::less<>> largest;
  // How many kernels the candidates have between them, if each is tried with so many values of C
  // that one decomposition should serve them all; or 0.
  Index shared_kernels = 0;
};

// A Step's parameters by name. Each getter refuses a bad value with its name and what it takes.
class Settings {
 public:
  void set(const std::string& name, Setting value) { values_[name] = std::move(value); }

  template <class T>
  bool holds(std::string_view name) const {
    return std::holds_alternative<T>(get(name));
  }
  double number(std::string_view name) const;
  double positive(std::string_view name) const;
  Index integer(std::string_view name, Index least) const;
  // At least 1, or 0 for None.
  Index optional_count(std::string_view name) const;
  bool flag(std::string_view name) const;
  const std::vector<double>& numbers(std::string_view name) const;
  std::shared_ptr<const Matrix> matrix(std::string_view name) const;
  // The position of the value in `options`. `otherwise` describes what else the caller accepts.
  int option(std::string_view name, const std::vector<std::string>& options,
             std::string_view otherwise = {}) const;

  [[noreturn]] void refuse(std::string_view name, std::string_view expected) const;
  // Bytes that are equal exactly when the settings are.
  std::string key() const;

  Outlook outlook;

 private:
  const Setting& get(std::string_view name) const;

  std::map<std::string, Setting, std::less<>> values_;
};

}  // namespace swarmfit
