#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace swarmfit {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// Out of line, since a copy at each check would lengthen the callers and the build.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_input(const Parts&... message) {
  throw std::invalid_argument(join(message...));
}

// Refuses bad input. The message should name the argument and quote its value.
template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) refuse_input<std::decay_t<const Parts>...>(message...);
}

// The arithmetic broke down for these settings. A search scores this worst and goes on.
struct NumericalFailure : std::domain_error {
  using std::domain_error::domain_error;
};

}  // namespace swarmfit
