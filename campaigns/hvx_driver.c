// Runs a generated kernel against an interpreter of its description. Each buffer is placed so that the first or the
// last block that the interpreter touches lies against a guard page.
#include "rt.h"

enum { BLOCK = 128, MARGIN = 256, MOST_BYTES = 512, CASES = 40 };
enum Mask { ALL, CONSTANT, PREFIX, BETWEEN };

// Loads add to a sum, and a store writes that and clears it. The mask's bit i stands for lanes 2i and 2i + 1.
struct step {
  int is_store, buffer, offset, lanes, factor, mask;
  uint32_t bits[8];
};
struct description {
  int element, stride, may_overlap, aligned_buffers, step_count;
};
extern const struct description description;
extern const struct step steps[];
void kernel(uint8_t *d, uint8_t *a, uint8_t *b, int trips, int from, int to);

static uint8_t *got[3], *want[3];
static int lowest[3], highest[3];
static uint32_t seed = 1, current;

static uint32_t draw(uint32_t limit) { return ((seed = seed * 1664525 + 1013904223) >> 8 & 0xffff) * limit >> 16; }

static void stop(const char *why) {
  put(why), put(" in case "), put_hex(current), put("\n");
  sys(SYS_EXIT, 1, 0, 0, 0, 0, 0);
}
static void on_fault(int signal) { stop("FAULT"); }

static int is_enabled(const struct step *step, int lane, int from, int to) {
  if (step->mask == CONSTANT)
    return step->bits[lane >> 6] >> (lane >> 1 & 31) & 1;
  return step->mask == ALL || (lane < to && (step->mask == PREFIX || lane >= from));
}

// With no buffers, this only finds which bytes are touched.
static void interpret(uint8_t **buffers, int trips, int from, int to) {
  static uint32_t sum[MOST_BYTES];
  int size = description.element;
  for (int trip = 0; trip < trips; trip++)
    for (const struct step *step = steps; step < steps + description.step_count; step++)
      for (int lane = 0; lane < step->lanes; lane++) {
        int at = trip * description.stride + step->offset + lane * size, k = step->buffer;
        uint32_t value = step->is_store ? sum[lane] + step->factor : 9;
        if (is_enabled(step, lane, from, to)) {
          lowest[k] = at < lowest[k] ? at : lowest[k];
          highest[k] = at + size > highest[k] ? at + size : highest[k];
          if (buffers)
            step->is_store ? memcpy(buffers[k] + at, &value, size) : memcpy(&value, buffers[k] + at, size);
        }
        sum[lane] = step->is_store ? 0 : sum[lane] + value * step->factor;
      }
}

static int place(int k, int at_end) {
  // A buffer that is never touched lies in a guard page.
  if (lowest[k] > highest[k])
    return -PAGE / 2;
  static const int gaps[] = {0, 0, 1, 4, 64, 124, 127};
  int gap = draw(2) ? gaps[draw(7)] : draw(BLOCK),
      unit = description.aligned_buffers >> k & 1 ? BLOCK : description.element;
  return at_end ? (PAGE - highest[k] - gap) & -unit : (gap - lowest[k] + unit - 1) & -unit;
}

static void run_case(void) {
  int trips = draw(3) ? draw(6) : draw(20), from = draw(steps->lanes), to = draw(4) ? draw(steps->lanes + 2) : 0;
  int offsets[3], homes[3] = {0, 1, 2}, starts[3], ends[3];
  for (int k = 0; k < 3; k++)
    lowest[k] = PAGE, highest[k] = -PAGE;
  interpret(0, trips, from, to);
  for (int k = 0; k < 3; k++)
    offsets[k] = place(k, draw(2));
  if (description.may_overlap && current & 1) {
    offsets[1] = PAGE / 2 + (description.aligned_buffers ? 0 : draw(32) * 4), homes[0] = 1;
    offsets[0] = offsets[1] + ((draw(600) - 300) & (description.aligned_buffers ? -BLOCK : -4));
  }
  uint8_t *ours[3], *theirs[3];
  for (int k = 0; k < 3; k++) {
    int start = offsets[k] + lowest[k] - MARGIN, end = offsets[k] + highest[k] + MARGIN;
    starts[k] = start < 0 ? 0 : start, ends[k] = end > PAGE ? PAGE : end;
    for (int i = starts[k]; i < ends[k]; i++)
      got[homes[k]][i] = want[homes[k]][i] = draw(256);
    ours[k] = got[homes[k]] + offsets[k], theirs[k] = want[homes[k]] + offsets[k];
  }
  interpret(theirs, trips, from, to);
  kernel(ours[0], ours[1], ours[2], trips, from, to);
  for (int k = 0; k < 3; k++)
    for (int i = starts[k]; i < ends[k]; i++)
      if (got[homes[k]][i] != want[homes[k]][i])
        stop("WRONG");
}

int main(int argc, char **argv) {
  long action[8] = {(long)on_fault};
  sys(SYS_SIGACTION, 11, (long)action, 0, 8, 0, 0);
  for (int k = 0; k < 3; k++)
    got[k] = guarded_page(), want[k] = guarded_page();
  for (current = 0; current < CASES; current++)
    run_case();
  put("ok\n");
  return 0;
}
