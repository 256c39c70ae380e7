// As much of Arduino as the example sketch uses. Its sensors replay samples.h, whose columns are
// pins A0 to A6, at 10 Hz from when the sample valve opens. The button is always down.
#include <avr/pgmspace.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

#define MODEL_FLASH __attribute__((__progmem__))
#include "samples.h"

#define F(text) text
enum { LOW, HIGH, OUTPUT, INPUT_PULLUP, A0 = 14, A1, A2, A3, A4, A5, A6 };

unsigned long now, openedAt;
const float* sample = samples;
bool isOpen;

unsigned long millis() { return now += 5; }
void delay(unsigned long time) {
  if (time < 60000) halt();  // It waits in vain for a missing sensor.
  now += time;
}
void pinMode(int, int) {}
int digitalRead(int) { return LOW; }

void digitalWrite(int pin, int level) {
  if (pin != 2) return;
  if (level == LOW) sample += (now - openedAt) / 100 * 7;
  isOpen = level == HIGH;
  openedAt = now;
}

int analogRead(int pin) {
  return isOpen ? pgm_read_float(sample + ((now - openedAt) / 100 - 1) * 7 + pin - A0) : 0;
}

struct {
  void begin(long) {}
  void print(char letter) { send(letter); }
  void print(const char* text) {
    while (*text) send(*text++);
  }
  void println(const char* text) { print(text), send('\n'); }
  void println(float number) {
    char text[16];
    println(dtostrf(number, 0, 2, text));
  }
} Serial;

void setup();
void loop();

int main() {
  setup();
  while (sample < samples + sizeof samples / sizeof *samples) loop();
  halt();
}
