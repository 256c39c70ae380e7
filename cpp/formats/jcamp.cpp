#include "formats/jcamp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "base/error.hpp"
#include "formats/number.hpp"

namespace swarmfit {
namespace {

enum class Form { kValue, kDifference, kRepeat };

struct Token {
  Form form;
  double number;
};

// In compressed data, one character gives a number's form, its sign and its first digit.
struct PseudoDigit {
  Form form;
  bool negative;
  int digit;
};

std::optional<PseudoDigit> pseudo_digit(char c) {
  if (c >= '@' && c <= 'I') return {{Form::kValue, false, c - '@'}};
  if (c >= 'a' && c <= 'i') return {{Form::kValue, true, c - 'a' + 1}};
  if (c == '%') return {{Form::kDifference, false, 0}};
  if (c >= 'J' && c <= 'R') return {{Form::kDifference, false, c - 'J' + 1}};
  if (c >= 'j' && c <= 'r') return {{Form::kDifference, true, c - 'j' + 1}};
  if (c >= 'S' && c <= 'Z') return {{Form::kRepeat, false, c - 'S' + 1}};
  if (c == 's') return {{Form::kRepeat, false, 9}};
  return std::nullopt;
}

bool is_separator(char c) { return c == ' ' || c == '\t' || c == ',' || c == ';'; }

// E starts an exponent, but is also a compressed 5. A table is plain if it has no other letter, and
// each E stands between digits, in a line that has more than that one number.
bool is_compressed(std::string_view text) {
  bool has_e = false, has_second_number = false, in_line = false;
  char before = '\n';
  for (const char c : text) {
    if (is_e(c)) {
      if (!is_digit(before) && before != '.') return true;
      has_e = true;
    } else if (pseudo_digit(c)) {
      return true;
    } else if (c == '\n') {
      in_line = false;
    } else if (!is_separator(c)) {
      has_second_number |= in_line && (is_separator(before) || (is_sign(c) && !is_e(before)));
      in_line = true;
    }
    before = c;
  }
  return has_e && !has_second_number;
}

class Line {
 public:
  Line(std::string_view text, std::size_t number, bool compressed)
      : text_(text), number_(number), compressed_(compressed) {}

  bool is_finished() {
    while (is_separator(peek())) ++at_;
    return at_ == text_.size();
  }

  Token next() {
    const char first = text_[at_];
    if (first == '?') {
      ++at_;
      return {Form::kValue, std::numeric_limits<double>::quiet_NaN()};
    }
    const auto pseudo = pseudo_digit(first);
    if (pseudo || is_sign(first)) ++at_;
    const std::size_t start = at_;
    double number = digits(pseudo ? pseudo->digit : 0), exponent = 0;
    const bool has_point = peek() == '.';
    if (has_point) {
      const std::size_t fraction = ++at_;
      number = digits(number);
      exponent = -static_cast<double>(at_ - fraction);
    }
    require(pseudo || at_ - start > has_point, "has no number at character ", start + 1);
    require(peek() != '.', "has a second decimal point at character ", at_ + 1);
    if (!pseudo && has_exponent()) {
      const char sign = text_[++at_];
      at_ += is_sign(sign);
      exponent += sign == '-' ? -digits(0) : digits(0);
    }
    // Both operands are exact for up to 15 digits and 22 places, so the result is rounded once.
    if (exponent < 0) number /= std::pow(10, -exponent);
    if (exponent > 0) number *= std::pow(10, exponent);
    require(std::isfinite(number), "has too large a number at character ", start + 1);
    const bool negative = pseudo ? pseudo->negative : first == '-';
    return {pseudo ? pseudo->form : Form::kValue, negative ? -number : number};
  }

  template <class... Parts>
  void require(bool condition, const Parts&... message) const {
    swarmfit::require(condition, "line ", number_, " ", message...);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  // Appends the digits that follow to `number`.
  double digits(double number) {
    while (is_digit(peek())) number = 10 * number + (text_[at_++] - '0');
    return number;
  }

  bool has_exponent() const {
    return is_e(peek()) &&
           (is_sign(peek(1)) ? is_digit(peek(2)) : !compressed_ && is_digit(peek(1)));
  }

  std::string_view text_;
  std::size_t number_, at_ = 0;
  bool compressed_;
};

class Decoder {
 public:
  explicit Decoder(std::size_t most_points) : most_points_(most_points) {}

  void read(Line& line, bool is_last) {
    const Token x = line.next();
    line.require(x.form == Form::kValue, "does not start with an X value");
    if (line.is_finished()) return;
    Token last = line.next();
    line.require(last.form == Form::kValue, "has a difference or a repeat as its first Y value");

    // After a difference, the next line starts with the same point again, as a check. Some programs
    // close every table with one, and some write 0 for that.
    const std::size_t before = y().size();
    const bool closes = is_last && line.is_finished() && before > 0 && before == most_points_;
    const bool is_check = ended_in_difference_ || (closes && agrees(last.number));
    if (!is_check) {
      append(line, last, 1);
    } else if (!(closes && last.number == 0)) {
      line.require(agrees(last.number), "fails its Y check: it starts with ", last.number,
                   ", but the line before ends with ", y().back());
    }

    for (bool may_repeat = true; !line.is_finished();) {
      const Token token = line.next();
      const bool repeats = token.form == Form::kRepeat;
      if (repeats) {
        line.require(may_repeat && token.number == std::floor(token.number),
                     "has a repeat count that is broken, or follows another");
        append(line, last, token.number - 1);
      } else {
        append(line, last = token, 1);
      }
      may_repeat = !repeats;
    }
    ended_in_difference_ = last.form == Form::kDifference;
    if (y().size() > before) {
      table.line_x.push_back(x.number);
      table.line_position.push_back(static_cast<double>(before - is_check));
    }
  }

  JcampTable table;

 private:
  std::vector<double>& y() { return table.y; }

  // Differences are whole as a rule; sums of others carry rounding.
  bool agrees(double check) {
    return std::abs(check - y().back()) <= 1e-6 + 1e-13 * std::abs(check);
  }

  void append(const Line& line, Token token, double count) {
    line.require(count <= static_cast<double>(most_points_ - y().size()), "goes past ",
                 most_points_, " points");
    for (; count > 0; --count) {
      y().push_back(token.form == Form::kDifference ? y().back() + token.number : token.number);
    }
  }

  std::size_t most_points_;
  bool ended_in_difference_ = false;
};

}  // namespace

JcampTable decode_jcamp(std::string_view text, std::size_t first_line, std::size_t most_points) {
  text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
  const bool compressed = is_compressed(text);
  Decoder decoder(most_points);
  for (std::size_t start = 0, number = first_line; start < text.size(); ++number) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    Line line(text.substr(start, end - start), number, compressed);
    if (!line.is_finished()) decoder.read(line, end == text.size());
    start = end + 1;
  }
  return std::move(decoder.table);
}

}  // namespace swarmfit
