// Each row of a nest runs the version that suits it, wherever the tests are computed.
// RUN: %{plain}
// RUN: %opt -passes=ferrule-hvx-align -S %t.ll -o %t.after.ll
// RUN: %{calls}
#include "Inputs/vectors.h"

#define ROWS for (int row = 0; row < rows; row++)

// CALL: one_pitch(0, 8192, 1024, 2, 8) runs aligned
// CALL: one_pitch(0, 8192, 1088, 2, 8) runs streams
// CALL: one_pitch(5, 4, 1088, 2, 8) runs original
void one_pitch(char *d, char *a, int pitch, int rows, int trips) {
  ROWS EACH(128) AT(d + row * pitch + i) = AT(a + row * pitch + i) + 1;
}

// The distance is 0 in the first row, 400 in the second and 800 in the third.
// CALL: two_pitches(3, 3, 2400, 2000, 3, 8) runs streams, original, streams
void two_pitches(char *d, char *a, int to, int from, int rows, int trips) {
  ROWS {
    EACH(128) AT(d + i) = AT(a + i) + 1;
    d += to, a += from;
  }
}

// CALL: triangle(3, 8193, 3) runs original, streams
void triangle(char *d, char *a, int rows) {
  ROWS {
    int trips = 4 + 4 * row;
    EACH(128) AT(d + i) = AT(a + i) + 1;
  }
}

// CALL: table(0, 8192, 8193, -1, -4096, 8) runs aligned, streams, original
void table(char *d, char *a, char *b, char *c, char **inputs, int trips) {
  inputs[0] = a, inputs[1] = b, inputs[2] = c;
  const int rows = 3;
  ROWS {
    char *input = inputs[row];
    EACH(128) AT(d + i) = AT(input + i) + 1;
  }
}

// The outer loop has an access of its own, and the inner one no streams. So the whole nest is copied.
// CALL: columns(0, 4096, 512, 2, 3) runs aligned
// CALL: columns(0, 4096, 576, 2, 3) runs original
// CALL: columns(64, 4096, 512, 2, 3) runs original
void columns(char *d, char *a, int pitch, int rows, int trips) {
  EACH(128) {
    bytes sum = {};
    ROWS sum += AT(a + row * pitch + i);
    AT(d + i) = sum;
  }
}

// A copy of this nest would have no streams.
// CALL: keeps_streams(0, 4096, 2, 16) runs streams, original, streams, original
void keeps_streams(apart d, apart a, int rows, int trips) {
  ROWS {
    bytes sum = {};
    EACH(128) sum += AT(a + row * 2048 + i);
    AT(d + row * 128) = sum;
  }
}
