// The board of nose_board.ino without a computer: press the button, and it names the sample.
// It has run under a simulator, but not on a physical board. Put a model beside it first:
//
//   swarmfit fit RECORDINGS --recipe abc-rnn --networks 3 --out board.swarmfit
//   swarmfit export board.swarmfit --out model.h
//
// It names one of the model's classes whatever it smells, so record clean air as a class too.

#include "model.h"

const char* const NAMES[] = {"TGS813", "TGS821", "TGS2602", "MQ2", "MQ3", "MQ7", "MQ135"};
const int PINS[] = {A0, A1, A2, A3, A4, A5, A6};
const int SAMPLE_VALVE = 2;
const int PURGE_VALVE = 3;
const int BUTTON = 4;  // to ground
// The sensors must start from their baseline, as they did in training. These are capture's limits.
const unsigned long WARMUP_MS = 600000;
const unsigned long PURGE_MS = 120000;
const unsigned long RECOVERY_MS = 300000;

#ifndef MODEL_RATE
#define MODEL_RATE 10.0  // that of nose_board.ino, for a model that was saved without its data
#endif

int modelPins[MODEL_INPUTS];

// The model may take the sensors in another order, or only some of them.
bool findPins() {
  for (int input = 0; input < MODEL_INPUTS; input++) {
    modelPins[input] = -1;
    for (unsigned int i = 0; i < sizeof PINS / sizeof PINS[0]; i++) {
      if (strcmp(NAMES[i], model_input_name(input)) == 0) modelPins[input] = PINS[i];
    }
    if (modelPins[input] < 0) {
      Serial.print(F("the model needs a sensor that is not in NAMES: "));
      Serial.println(model_input_name(input));
      return false;
    }
  }
  return true;
}

// Each reading goes straight into the model, so the recording is never held.
void identify() {
  model_recording recording;
  model_start(&recording);
  digitalWrite(SAMPLE_VALVE, HIGH);
  const unsigned long start = millis();
  for (long step = 1; step <= MODEL_STEPS; step++) {
    while (millis() - start < step * 1000 / MODEL_RATE) {}
    float reading[MODEL_INPUTS];
    for (int input = 0; input < MODEL_INPUTS; input++) reading[input] = analogRead(modelPins[input]);
    model_add(&recording, reading);
  }
  digitalWrite(SAMPLE_VALVE, LOW);

  float probabilities[MODEL_OUTPUTS];
  const int found = model_finish(&recording, probabilities);
  if (found < 0) {
    Serial.println(F("no answer: check the sensors"));
    return;
  }
  Serial.print(model_output_name(found));
  Serial.print(' ');
  Serial.println(probabilities[found]);
}

void setup() {
  pinMode(SAMPLE_VALVE, OUTPUT);
  pinMode(PURGE_VALVE, OUTPUT);
  pinMode(BUTTON, INPUT_PULLUP);
  Serial.begin(115200);
  while (!findPins()) delay(10000);
  Serial.println(F("warming up"));
  delay(WARMUP_MS);
}

void loop() {
  Serial.println(F("ready"));
  while (digitalRead(BUTTON) == HIGH) {}
  identify();
  digitalWrite(PURGE_VALVE, HIGH);
  delay(PURGE_MS);
  digitalWrite(PURGE_VALVE, LOW);
  delay(RECOVERY_MS);
}
