#include "swarm/optimizer.hpp"

#include <algorithm>

namespace swarmfit {
namespace {

std::map<std::string, OptimizerFactory>& methods() {
  static std::map<std::string, OptimizerFactory> by_name;
  return by_name;
}

template <class Names>
std::string listed(const Names& names) {
  std::string text;
  for (const auto& name : names) text += join(text.empty() ? "'" : ", '", name, "'");
  return text.empty() ? "none" : text;
}

[[noreturn]] void refuse(const char* name, const std::string& wanted,
                         const OptionValues::mapped_type& value) {
  const double* number = std::get_if<double>(&value);
  throw std::invalid_argument(
      join("option '", name, "' must be ", wanted, ", got ",
           number ? join(*number) : join("'", std::get<std::string>(value), "'")));
}

}  // namespace

const OptionValues::mapped_type* Options::read(const char* name) {
  known_.push_back(name);
  const auto found = given_.find(name);
  return found == given_.end() ? nullptr : &found->second;
}

double Options::number(const char* name, double fallback, double least, double most) {
  const auto* value = read(name);
  if (!value) return fallback;
  const double* number = std::get_if<double>(value);
  if (number && *number >= least && *number <= most) return *number;
  refuse(name, join("a number from ", least, " to ", most), *value);
}

Index Options::word(const char* name, std::initializer_list<const char*> words) {
  const auto* value = read(name);
  if (!value) return 0;
  if (const auto* word = std::get_if<std::string>(value)) {
    const auto found = std::find(words.begin(), words.end(), *word);
    if (found != words.end()) return found - words.begin();
  }
  refuse(name, "one of " + listed(words), *value);
}

void Options::refuse_unread(const std::string& method) const {
  for (const auto& [name, value] : given_) {
    if (std::find(known_.begin(), known_.end(), name) != known_.end()) continue;
    // A method tells its options only by reading them, so each is made once, on a tiny space.
    const Space tiny = {{Dimension::discrete, 0, 1}};
    const OptionValues none;
    std::string advice;
    for (const auto& [other, factory] : methods()) {
      Options read(none);
      factory({tiny, {}, 1, 0}, read);
      if (std::ranges::count(read.known_, name) == 0) continue;
      advice += join(advice.empty() ? ". To use it, pass" : " or", " method=\"", other, "\"");
    }
    throw std::invalid_argument(
        join("method '", method, "' has no option '", name, "'; it has ", listed(known_), advice));
  }
}

bool add_method(const char* name, OptimizerFactory factory) {
  return methods().emplace(name, factory).second;
}

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const auto& [name, factory] : methods()) names.push_back(name);
  return names;
}

std::unique_ptr<Optimizer> make_optimizer(const std::string& method, const Setup& setup,
                                          const OptionValues& given) {
  const auto found = methods().find(method);
  if (found == methods().end()) {
    throw std::invalid_argument(
        join("method must be one of ", listed(method_names()), ", got '", method, "'"));
  }
  Options options(given);
  auto optimizer = found->second(setup, options);
  options.refuse_unread(method);
  return optimizer;
}

}  // namespace swarmfit
