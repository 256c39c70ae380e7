/* Sends a line a sample of samples.h: what the model returns, and the bits of `out`, in hex.
   An AVR then sends the bytes of RAM that were ever in use. */
#include "board.h"
#include "model.h"
#include "samples.h"

static void send_hex(uint32_t bits, char end) {
  for (int shift = 28; shift >= 0; shift -= 4) {
    const int digit = bits >> shift & 15;
    send(digit + (digit < 10 ? '0' : 'a' - 10));
  }
  send(end);
}

static int answer(const float **next, float *out) {
  float x[MODEL_INPUTS];
#ifdef MODEL_STEPS
  model_recording recording;
  model_start(&recording);
  do {
    for (int i = 0; i < MODEL_INPUTS; ++i) x[i] = MODEL_NUMBER((*next)++);
  } while (!model_add(&recording, x));
  return model_finish(&recording, out);
#else
  for (int i = 0; i < MODEL_INPUTS; ++i) x[i] = MODEL_NUMBER((*next)++);
  return model_predict(x, out);
#endif
}

static __attribute__((noinline)) void answer_all(void) {
  for (const float *next = samples; next < samples + sizeof samples / sizeof *samples;) {
    union { float numbers[MODEL_OUTPUTS]; uint32_t bits[MODEL_OUTPUTS]; } out;
    send_hex(answer(&next, out.numbers), ' ');
    for (int i = 0; i < MODEL_OUTPUTS; ++i) {
      send_hex(out.bits[i], i + 1 < MODEL_OUTPUTS ? ' ' : '\n');
    }
  }
}

int main(void) {
#ifdef __AVR__
  extern char __heap_start[];
  volatile char *unused = __heap_start;
  while ((uintptr_t)unused < SP) *unused++ = 0x5a;
  answer_all();
  for (unused = __heap_start; *unused == 0x5a;) ++unused;
  send_hex(RAMEND + 1 - (uintptr_t)unused + ((uintptr_t)__heap_start - RAMSTART), '\n');
#else
  answer_all();
#endif
  halt();
  return 0;
}
