// Seven gas sensors at 10 Hz, for `swarmfit capture`. Not yet tried on a physical board.
// Needs seven analogue inputs, as on a Nano or Mega. Power the heaters from their own 5 V supply,
// and switch each valve or pump through a transistor.

const char* const NAMES[] = {"TGS813", "TGS821", "TGS2602", "MQ2", "MQ3", "MQ7", "MQ135"};
const int PINS[] = {A0, A1, A2, A3, A4, A5, A6};
const int SAMPLE_VALVE = 2;
const int PURGE_VALVE = 3;
const unsigned long PERIOD_MS = 100;
// A computer that has crashed sends no "idle". Keep this above your --seconds and --purge.
const unsigned long LONGEST_SILENCE_MS = 180000;

unsigned long lastReading = 0;
unsigned long lastCommand = 0;
bool isValveOpen = false;
char command[16];
unsigned int commandLength = 0;

void setup() {
  pinMode(SAMPLE_VALVE, OUTPUT);
  pinMode(PURGE_VALVE, OUTPUT);
  Serial.begin(115200);
  lastReading = millis();
}

void setValves(bool sample, bool purge) {
  digitalWrite(SAMPLE_VALVE, sample ? HIGH : LOW);
  digitalWrite(PURGE_VALVE, purge ? HIGH : LOW);
  isValveOpen = sample || purge;
}

// "sample" and "purge" open their valve. Any other line, such as "idle", closes both.
void obeyCommands() {
  while (Serial.available()) {
    const char letter = Serial.read();
    if (letter == '\n') {
      command[commandLength] = '\0';
      commandLength = 0;
      lastCommand = millis();
      setValves(strcmp(command, "sample") == 0, strcmp(command, "purge") == 0);
    } else if (letter != '\r' && commandLength < sizeof command - 1) {
      command[commandLength++] = letter;
    }
  }
}

void loop() {
  obeyCommands();
  if (isValveOpen && millis() - lastCommand > LONGEST_SILENCE_MS) {
    setValves(false, false);
    Serial.println("valves closed after a silence");  // capture warns of it, as a bad line
  }
  if (millis() - lastReading < PERIOD_MS) return;
  lastReading += PERIOD_MS;  // unlike delay(), this does not drift by the time that printing takes

  // Names on every line, since not every board restarts when its port is opened.
  Serial.print("ms:");
  Serial.print(millis());
  for (unsigned int i = 0; i < sizeof PINS / sizeof PINS[0]; i++) {
    Serial.print(',');
    Serial.print(NAMES[i]);
    Serial.print(':');
    Serial.print(analogRead(PINS[i]));
  }
  Serial.println();
}
