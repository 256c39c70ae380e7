#include "steps/settings.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace swarmfit {
namespace {

using SharedMatrix = std::shared_ptr<const Matrix>;

bool is_finite(double value) { return std::isfinite(value); }

std::span<const double> entries(const Matrix& matrix) { return {matrix.data, matrix[matrix.rows]}; }

std::string describe(const Setting& value) {
  if (const auto* number = std::get_if<double>(&value)) return join(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return join("'", *text, "'");
  if (std::holds_alternative<SharedMatrix>(value)) return "a matrix";
  return std::holds_alternative<std::monostate>(value) ? "None" : "a sequence";
}

}  // namespace

const Setting& Settings::get(std::string_view name) const {
  const auto found = values_.find(name);
  require(found != values_.end(), "the setting ", name, " is missing");
  return found->second;
}

void Settings::refuse(std::string_view name, std::string_view expected) const {
  throw std::invalid_argument(join(name, " must be ", expected, ", got ", describe(get(name))));
}

double Settings::number(std::string_view name) const {
  const auto* value = std::get_if<double>(&get(name));
  if (!value || !std::isfinite(*value)) refuse(name, "a finite number");
  return *value;
}

double Settings::positive(std::string_view name) const {
  const auto* value = std::get_if<double>(&get(name));
  if (!value || !std::isfinite(*value) || *value <= 0) refuse(name, "a positive finite number");
  return *value;
}

Index Settings::integer(std::string_view name, Index least) const {
  constexpr double kMost = 1ll << 53;
  const auto* value = std::get_if<double>(&get(name));
  if (!value || *value != std::floor(*value) || *value < least || *value > kMost) {
    refuse(name, join("an integer of at least ", least));
  }
  return static_cast<Index>(*value);
}

Index Settings::optional_count(std::string_view name) const {
  return holds<std::monostate>(name) ? 0 : integer(name, 1);
}

bool Settings::flag(std::string_view name) const {
  const auto* value = std::get_if<double>(&get(name));
  if (!value || (*value != 0 && *value != 1)) refuse(name, "True or False");
  return *value == 1;
}

const std::vector<double>& Settings::numbers(std::string_view name) const {
  const auto* values = std::get_if<std::vector<double>>(&get(name));
  if (!values || !std::ranges::all_of(*values, is_finite)) {
    refuse(name, "a sequence of finite numbers");
  }
  return *values;
}

SharedMatrix Settings::matrix(std::string_view name) const {
  const auto* held = std::get_if<SharedMatrix>(&get(name));
  if (!held || !std::ranges::all_of(entries(**held), is_finite)) {
    refuse(name, "a matrix of finite numbers");
  }
  return *held;
}

int Settings::option(std::string_view name, const std::vector<std::string>& options,
                     std::string_view otherwise) const {
  if (const auto* value = std::get_if<std::string>(&get(name))) {
    const auto found = std::ranges::find(options, *value);
    if (found != options.end()) return found - options.begin();
  }
  std::string expected(otherwise);
  for (const std::string& option : options) {
    if (!expected.empty()) expected += &option == &options.back() ? " or " : ", ";
    expected += join("'", option, "'");
  }
  refuse(name, expected);
}

std::string Settings::key() const {
  std::string key;
  const auto append = [&](const void* bytes, std::size_t size) {
    key.append(reinterpret_cast<const char*>(&size), sizeof size);
    key.append(static_cast<const char*>(bytes), size);
  };
  for (const auto& [name, value] : values_) {
    key += static_cast<char>(value.index());
    if (const auto* number = std::get_if<double>(&value)) append(number, sizeof(double));
    if (const auto* text = std::get_if<std::string>(&value)) append(text->data(), text->size());
    if (const auto* list = std::get_if<std::vector<double>>(&value)) {
      append(list->data(), list->size() * sizeof(double));
    }
    if (const auto* matrix = std::get_if<SharedMatrix>(&value)) {
      append(&(*matrix)->cols, sizeof(Index));
      append((*matrix)->data, entries(**matrix).size_bytes());
    }
  }
  return key;
}

Index Outlook::largest_of(std::string_view setting) const {
  const auto found = largest.find(setting);
  return found != largest.end() && found->second > 0 ? std::min(found->second, 1e9) : 0;
}

}  // namespace swarmfit
