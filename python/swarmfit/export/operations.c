/* Every operation of an exported model, in C99 that is also C++. A header gets those that it uses.

   _source.py cuts this file at its empty lines. It replaces `real`, in a name too, by float or
   double; the prefix `op_` by the model's name; and NUMBER and INDEX by macros that read flash.

   An operation takes its inputs, then its settings, and last where its result goes. Those for
   recordings also take the number `t` of the reading, and find their result as they left it.
   Each passes NaN on, so that an invalid sample never gets an answer. */

static int op_finite(const float *x, long count) {
  while (count-- > 0)
    if (!isfinite(x[count])) return 0;
  return 1;
}

static int op_largest(const real *x, int count) {
  int best = 0;
  for (int i = 1; i < count; ++i)
    if (x[i] > x[best]) best = i;
  return best;
}

static int op_refuse(int count, float *out) {
  for (int i = 0; i < count; ++i) out[i] = NAN;
  return -1;
}

static int op_answer(const real *x, int count, int classifies, float *out) {
  for (int i = 0; i < count; ++i) out[i] = (float)x[i];
  if (!op_finite(out, count)) return op_refuse(count, out);
  return classifies ? op_largest(x, count) : 0;
}

static void op_widen(const float *x, int count, real *y) {
  for (int i = 0; i < count; ++i) y[i] = x[i];
}

static real op_dot(const real *x, const real *table, int count) {
  real sum = 0;
  for (int i = 0; i < count; ++i) sum += x[i] * NUMBER(table + i);
  return sum;
}

static real op_double_sum(const real *x, const real *weights, int count, const real *offset) {
  return op_dot(x, weights, count) + (offset ? NUMBER(offset) : 0);
}

/* The terms of a calibration cancel, which costs a float too many digits, and an AVR has no double.
   So each constant is a head of 12 bits and a tail. Products of heads are exact, and the rounding
   errors of their sum are kept (Knuth's TwoSum), which gives about 36 bits. */
static real op_float_sum(const real *x, const real *weights, int count, const real *offset) {
  real sum = offset ? NUMBER(offset) : 0, rest = offset ? NUMBER(offset + 1) : 0;
  for (int i = 0; i < count; ++i, weights += 2) {
    union { float head; uint32_t bits; } value = {x[i]};
    value.bits &= 0xFFFFF000;
    const real head = NUMBER(weights), term = head * value.head;
    const real next = sum + term, added = next - sum;
    rest += (sum - (next - added)) + (term - added);
    rest += head * (x[i] - value.head) + NUMBER(weights + 1) * x[i];
    sum = next;
  }
  return sum + rest;
}

/* y = M x + offset. Row i of M is 0 but for `taps` weights, which start at column first[i] (or
   i * shift) and are row which[i] (or i) of `weights`. */
static void op_linear(const real *x, int rows, int taps, int shift, const int *first,
                      const int *which, const real *weights, const real *offset, real *y) {
  const long parts = sizeof(real) == sizeof(float) ? 2 : 1;
  for (int i = 0; i < rows; ++i)
    y[i] = op_real_sum(x + (first ? INDEX(first + i) : i * shift),
                       weights + parts * (which ? INDEX(which + i) : i) * taps, taps,
                       offset ? offset + parts * i : 0);
}

static void op_plus(const real *x, const real *z, int count, real *y) {
  for (int i = 0; i < count; ++i) y[i] = x[i] + z[i];
}

static void op_times(const real *x, const real *z, int count, real *y) {
  for (int i = 0; i < count; ++i) y[i] = x[i] * z[i];
}

static void op_clip(const real *x, int count, real low, real high, real *y) {
  for (int i = 0; i < count; ++i) y[i] = x[i] < low ? low : x[i] > high ? high : x[i];
}

static void op_absolute(const real *x, int count, real *y) {
  for (int i = 0; i < count; ++i) y[i] = fabs(x[i]);
}

static void op_power(const real *x, int count, real exponent, real *y) {
  for (int i = 0; i < count; ++i) y[i] = pow(x[i], exponent);
}

static void op_exponential(const real *x, int count, real rate, real *y) {
  for (int i = 0; i < count; ++i) y[i] = exp(rate * x[i]);
}

static void op_logarithm(const real *x, int count, real least, real *y) {
  for (int i = 0; i < count; ++i) {
    const real value = x[i] < least ? least : x[i];
    y[i] = value > 0 ? log(value) : NAN;
  }
}

static void op_signed_logarithm(const real *x, int count, real *y) {
  for (int i = 0; i < count; ++i) y[i] = x[i] < 0 ? -log(1 - x[i]) : log(1 + x[i]);
}

/* avr-libc has no asinh. A large number must not be squared. */
static void op_arcsinh(const real *x, int count, real *y) {
  for (int i = 0; i < count; ++i) {
    const real size = fabs(x[i]);
    const real result = log(size + (size > (real)1e9 ? size : sqrt(size * size + 1)));
    y[i] = x[i] < 0 ? -result : result;
  }
}

/* By Kahan's summation, since an error here scales a whole spectrum. */
static real op_length(const real *x, int count) {
  real sum = 0, lost = 0;
  for (int i = 0; i < count; ++i) {
    const real term = x[i] * x[i] - lost, next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return sqrt(sum);
}

/* Takes from x nothing, its mean or its least value (origin 0, 1 or 2), and then its part along
   each row of `basis`. Brings the length, the peak or the part along `shape` (measure 0, 1 or 2) of
   the rest to `size`, and adds `baseline`. A rest that is only rounding noise becomes 0. */
static void op_rescale(const real *x, int count, int origin, int terms, const real *basis,
                       int measure, const real *shape, real size, const real *baseline, real *y) {
  const real noise = (real)1e-13 * op_length(x, count);
  real level = origin ? x[0] : 0, mean = 0, found = 0;
  for (int i = 0; origin == 2 && i < count; ++i)
    if (x[i] < level) level = x[i];
  for (int i = 0; i < count; ++i) mean += y[i] = x[i] - level;
  mean = origin == 1 ? mean / count : 0;
  for (int i = 0; i < count; ++i) y[i] -= mean;
  for (; terms > 0; --terms, basis += count) {
    const real along = op_dot(y, basis, count);
    for (int i = 0; i < count; ++i) y[i] -= along * NUMBER(basis + i);
  }
  if (measure == 0) found = op_length(y, count);
  for (int i = 0; measure == 1 && i < count; ++i)
    if (fabs(y[i]) > found) found = fabs(y[i]);
  if (measure == 2) found = op_dot(y, shape, count);
  const real gain = measure == 3 ? 1 : fabs(found) > noise ? size / found : 0 * noise;
  for (int i = 0; i < count; ++i) y[i] = gain * y[i] + (baseline ? NUMBER(baseline + i) : 0);
}

/* The squared distance from x to each row. */
static void op_distances(const real *x, int width, int count, const real *rows, real *y) {
  for (int i = 0; i < count; ++i, rows += width) {
    real sum = 0;
    for (int j = 0; j < width; ++j) {
      const real gap = x[j] - NUMBER(rows + j);
      sum += gap * gap;
    }
    y[i] = sum;
  }
}

static void op_softmax(const real *x, int count, real rate, real *y) {
  const real best = x[op_largest(x, count)];
  real sum = 0;
  for (int i = 0; i < count; ++i) sum += y[i] = exp(rate * (x[i] - best));
  for (int i = 0; i < count; ++i) y[i] /= sum;
}

/* 1 for the largest, and 0 for the others. */
static void op_winner(const real *x, int count, real *y) {
  const int best = op_largest(x, count);
  for (int i = 0; i < count; ++i) y[i] = (i == best) + 0 * x[i];
}

/* Each class's wins among the decisions x of all pairs, plus a confidence below 1/3. */
static void op_votes(const real *x, int classes, real *confidence, real *y) {
  for (int a = 0; a < classes; ++a) y[a] = confidence[a] = 0;
  for (int a = 0; a < classes; ++a) {
    for (int b = a + 1; b < classes; ++b, ++x) {
      y[*x < 0 ? b : a] += 1;
      confidence[a] += *x;
      confidence[b] -= *x;
    }
    y[a] += confidence[a] / (3 * (fabs(confidence[a]) + 1));
  }
}

/* Probabilities from the log odds x of all pairs (Wu, Lin and Weng, 2004): solves (Q + 1) y = 1. */
static void op_couple(const real *x, int classes, real *q, real *y) {
  const long n = classes;
  real sum = 0;
  for (long i = 0; i < n * n; ++i) q[i] = y[i % n] = 1;
  for (long a = 0; a < n; ++a) {
    for (long b = a + 1; b < n; ++b, ++x) {
      real loser = 1 / (1 + exp(fabs(*x)));
      if (loser < (real)1e-7) loser = (real)1e-7;
      const real first = *x >= 0 ? 1 - loser : loser, second = 1 - first;
      q[a * n + a] += second * second;
      q[b * n + b] += first * first;
      q[a * n + b] -= first * second;
    }
  }
  for (long a = 0; a < n; ++a) {
    for (long b = a + 1; b < n; ++b) {
      const real factor = q[a * n + b] / q[a * n + a];
      for (long c = b; c < n; ++c) q[b * n + c] -= factor * q[a * n + c];
      y[b] -= factor * y[a];
    }
  }
  for (long a = n - 1; a >= 0; --a) {
    for (long b = a + 1; b < n; ++b) y[a] -= q[a * n + b] * y[b];
    y[a] /= q[a * n + a];
  }
  for (long a = 0; a < n; ++a) sum += y[a] = y[a] < 0 ? 0 : y[a];
  for (long a = 0; a < n; ++a) y[a] /= sum;
}

/* Means of the readings from edges[k] up to edges[k + 1], where k blocks are done. An empty block
   repeats a reading. Returns how many end here, and y is then their mean. Summing offsets from a
   block's first reading keeps the digits of a sensor that hardly moves. */
static int op_blocks(const real *x, int t, int k, int width, int count, const int *edges, real *y) {
  if (k == count || t < INDEX(edges + k)) return 0;
  const int first = INDEX(edges + k);
  real *start = y + width;
  int ready = 1;
  for (int s = 0; s < width; ++s) {
    if (t == first) start[s] = x[s];
    y[s] = (t == first ? 0 : y[s]) + (x[s] - start[s]);
  }
  if (t + 1 < INDEX(edges + k + 1)) return 0;
  for (int s = 0; s < width; ++s) y[s] = start[s] + y[s] / (t + 1 - first);
  while (k + ready < count && INDEX(edges + k + ready) == first) ++ready;
  return ready;
}

/* Readings less the mean of the first `steps`, over it, or the logarithm of that (kind 0, 1 or 2).
   Those first ones wait in y. Returns how many are ready there, after the k that were before. */
static int op_baseline(const real *x, int t, int k, int width, int steps, int kind, real least,
                       real *y) {
  const int ready = k ? 1 : t + 1 == steps ? steps : 0;
  real *base = y + (long)steps * width;
  for (int s = 0; s < width; ++s) {
    y[(k ? 0 : (long)t * width) + s] = x[s];
    if (!k) base[s] = ((t ? base[s] : 0) + x[s]) / (ready ? steps : 1);
  }
  if (kind == 2 && ready && !k) op_logarithm(base, width, least, base);
  for (int i = 0; i < ready; ++i, y += width) {
    if (kind == 2) op_logarithm(y, width, least, y);
    for (int s = 0; s < width; ++s)
      y[s] = kind != 1 ? y[s] - base[s] : base[s] != 0 ? y[s] / base[s] : NAN;
  }
  return ready;
}

/* Lays the readings out, one after another. */
static void op_collect(const real *x, int t, int width, real *y) {
  for (int s = 0; s < width; ++s) y[(long)t * width + s] = x[s];
}

/* For each sensor, `count` weighted sums over time. `weights` has a row a reading. */
static void op_integrate(const real *x, int t, int width, int count, const real *weights, real *y) {
  weights += (long)t * count;
  for (int k = 0; k < count; ++k, y += width)
    for (int s = 0; s < width; ++s) y[s] = (t ? y[s] : 0) + NUMBER(weights + k) * x[s];
}

static real op_sigmoid(real x) { return 1 / (1 + exp(-x)); }

/* One step of a ReLU, tanh or LSTM layer (cell 0, 1 or 2). x is the input's share of each unit. */
static void op_recurrent(const real *x, int t, int hidden, int cell, const real *weights,
                         real *units, real *y) {
  real *memory = y + hidden;
  for (int i = 0; i < (cell == 2 ? 4 : 1) * hidden; ++i, weights += hidden)
    units[i] = x[i] + (t ? op_dot(y, weights, hidden) : 0);
  for (int i = 0; i < hidden; ++i, ++units) {
    if (cell == 2) {
      memory[i] = (t ? op_sigmoid(units[hidden]) * memory[i] : 0) +
                  op_sigmoid(units[0]) * tanh(units[2 * hidden]);
      y[i] = op_sigmoid(units[3 * hidden]) * tanh(memory[i]);
    } else {
      y[i] = cell == 1 ? tanh(*units) : *units < 0 ? 0 : *units;
    }
  }
}

/* The shares of each kernel's outputs above its 8 biases. A kernel is its dilation, its margin, its
   3 taps of weight 2, and 9 sensors or -1. An output often equals a bias, so it is summed in float,
   in the order that the fit used. */
static void op_rocket(const real *x, int steps, int width, int count, const int *kernel,
                      const real *biases, real *y) {
  for (; count > 0; --count, kernel += 14, biases += 8, y += 8) {
    const int margin = INDEX(kernel + 1);
    for (int b = 0; b < 8; ++b) y[b] = 0;
    for (int t = margin; t < steps - margin; ++t) {
      float tap[9];
      for (int j = 0; j < 9; ++j) {
        const long at = t + (long)(j - 4) * INDEX(kernel);
        tap[j] = 0;
        for (int s = 5; s < 14 && at >= 0 && at < steps && INDEX(kernel + s) >= 0; ++s)
          tap[j] += (float)x[at * width + INDEX(kernel + s)];
      }
      const float heavy = tap[INDEX(kernel + 2)] + tap[INDEX(kernel + 3)] + tap[INDEX(kernel + 4)];
      const float all = (tap[0] + tap[1] + tap[2]) + (tap[3] + tap[4] + tap[5]) +
                        (tap[6] + tap[7] + tap[8]);
      const float output = (heavy + heavy + heavy) - all;
      for (int b = 0; b < 8; ++b) y[b] += isnan(output) ? NAN : (real)(output > NUMBER(biases + b));
    }
    for (int b = 0; b < 8; ++b) y[b] = (float)y[b] / (float)(steps - 2 * margin);
  }
}
