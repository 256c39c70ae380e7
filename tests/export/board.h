/* A serial port and an exit: for an AVR under simavr, and for a Cortex-M under qemu-arm. */
#include <stdint.h>

#ifdef __AVR__
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>

static inline void send(char letter) {
  UCSR0B = 1 << TXEN0;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = letter;
}

static inline void halt(void) {
  cli();
  sleep_mode();
}
#else
static inline void system_call(int number, int first, const void *second, int third) {
  __asm__ volatile("push {r7}; mov r0, %1; mov r1, %2; mov r2, %3; mov r7, %0; svc 0; pop {r7}"
                   :
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "r0", "r1", "r2", "memory");
}

static inline void send(char letter) { system_call(4, 1, &letter, 1); }
static inline void halt(void) { system_call(1, 0, 0, 0); }
#endif
