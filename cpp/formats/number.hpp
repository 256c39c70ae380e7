// Decimal numbers as they are written in tables, correctly rounded, whatever the locale.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace swarmfit {

struct WrittenNumber {
  // Past its last character, or null if there is no number.
  const char* end = nullptr;
  // Infinite if it is too large.
  double value = 0;
  // The decimal mark, if it has one.
  char mark = '\0';
  bool has_exponent = false;
};

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_sign(char c) { return c == '+' || c == '-'; }
inline bool is_e(char c) { return c == 'E' || c == 'e'; }

inline constexpr std::string_view kMinusSign = "\xE2\x88\x92";

inline std::string with_plain_minus(std::string_view number) {
  std::string plain(number);
  if (number.starts_with(kMinusSign)) plain.replace(0, kMinusSign.size(), 1, '-');
  return plain;
}

namespace detail {
// The digits from `first` to `last`, without the mark among them, times 10^exponent.
double rounded(const char* first, const char* last, std::int64_t exponent);

inline constexpr double kExactPowers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
}  // namespace detail

// The longest number at `at`, in text that ends in a NUL. Its mark is a point or `other_mark`.
inline WrittenNumber leading_number(const char* at, char other_mark) {
  WrittenNumber number;
  const bool is_negative = *at == '-';
  at += is_sign(*at);

  const char* const first = at;
  std::uint64_t digits = 0;
  while (is_digit(*at)) digits = 10 * digits + (*at++ - '0');
  std::int64_t count = at - first, exponent = 0;
  if (*at == '.' || *at == other_mark) {
    number.mark = *at++;
    const char* const fraction = at;
    while (is_digit(*at)) digits = 10 * digits + (*at++ - '0');
    exponent = fraction - at;
    count -= exponent;
  }
  if (count == 0) return {};

  const char* const last = at;
  if (is_e(*at) && is_digit(at[is_sign(at[1]) ? 2 : 1])) {
    const char sign = *++at;
    std::int64_t power = 0;
    for (at += is_sign(sign); is_digit(*at); ++at) {
      if (power < std::int64_t{1} << 40) power = 10 * power + (*at - '0');
    }
    exponent += sign == '-' ? -power : power;
    number.has_exponent = true;
  }

  // If both operands are exact, the result is rounded once (Clinger, 1990).
  if (count <= 19 && digits <= std::uint64_t{1} << 53 && exponent >= -22 && exponent <= 22) {
    const auto whole = static_cast<double>(static_cast<std::int64_t>(digits));
    number.value = exponent < 0 ? whole / detail::kExactPowers[-exponent]
                                : whole * detail::kExactPowers[exponent];
  } else {
    number.value = detail::rounded(first, last, exponent);
  }
  if (is_negative) number.value = -number.value;
  number.end = at;
  return number;
}

}  // namespace swarmfit
