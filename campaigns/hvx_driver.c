// Runs generated kernels against their scalar references, and prints `ok` or the first call that fails.
//   check [CASE]   every case of every loop, or one case
//   count          three calls of each kernel for a trace: long and misaligned, long and aligned, and short
// Buffers lie in regions between guard pages, and those that overlap share one. They are moved by whole blocks, so that
// the first or the last block that the reference touches in a region lies against a guard page.
#include "hvx_model.h"

enum { CASES = 64, REGION = 64 * PAGE, MARGIN = 512, SECONDS_TO_HANG = 20, SYS_SETITIMER = 103 };
// Long calls have enough trips for a loop that LLVM has unrolled by 8 to repay its streams.
enum { LONG_ROW = 24 * 1024, MOST_TRIPS = 120, COUNTED_LONG_ROW = 64, COUNTED_SHORT_ROW = 4 };
// These agree with hvx_control.py.
enum { TABLE_ENTRIES = 16, FLAG_COUNT = 256, RESULT_WORDS = 128 + BUFFERS };
enum { TAKES_ACCESS = 1, TAKES_EXIT = 2 };
enum Layout { ALIGNED, MISALIGNED, IN_PLACE, OVERLAPPING };

extern const struct loop loops[];
extern const int loop_count;
// The campaign may make each version of a loop set a byte here when it is entered.
uint8_t entered[256];

static struct call {
  uint8_t *pointers[BUFFERS];
  int homes[BUFFERS], trips, from, to, stride, rows, pitch, choices, stop;
  // From each buffer's pointer.
  int table[BUFFERS][TABLE_ENTRIES];
  uint8_t flags[FLAG_COUNT];
} call;
static const struct loop *loop;
static uint8_t *regions[BUFFERS];
static uint32_t state, current_case;

static uint32_t draw(uint32_t limit) {
  state ^= state << 13, state ^= state >> 17, state ^= state << 5;
  return (uint64_t)state * limit >> 32;
}
#define ONE_OF(...) ((int[]){__VA_ARGS__}[draw(sizeof((int[]){__VA_ARGS__}) / sizeof(int))])
static int magnitude(int number) { return number < 0 ? -number : number; }

static void put_field(const char *name, uint32_t value) { put(name), put("=0x"), put_hex(value); }

static void fail(const char *verdict, void *place) {
  static const char *names[] = {"d", "a", "b", "e"};
  put(verdict), put_field(" case", current_case), put_field("at", (uintptr_t)place);
  for (int k = 0; k < BUFFERS; k++)
    if (loop->buffers[k].is_used)
      put_field(names[k], (uintptr_t)call.pointers[k]);
  put_field("trips", call.trips), put_field("from", call.from), put_field("to", call.to);
  put_field("stride", call.stride), put_field("rows", call.rows), put_field("pitch", call.pitch);
  put_field("choices", call.choices), put_field("stop", call.stop), put("\n");
  sys(SYS_EXIT, 1, 0, 0, 0, 0, 0);
}
static void on_fault(int signal) { fail("FAULT", 0); }
static void on_timer(int signal) { fail("HANG", 0); }

static void invoke(kernel_fn *function, uint32_t *results) {
  static uint8_t *table[BUFFERS][TABLE_ENTRIES];
  uint8_t **at = call.pointers;
  for (int k = 0; k < BUFFERS; k++)
    for (int i = 0; i < TABLE_ENTRIES; i++)
      table[k][i] = at[k] + call.table[k][i];
  for (int i = 0; i < RESULT_WORDS; i++)
    results[i] = 0;
  function(at[0], at[1], at[2], at[3], call.trips, call.from, call.to, call.stride, call.rows, call.pitch, call.choices,
           call.stop, table, call.flags, results);
}

static _Alignas(BLOCK) uint32_t our_results[RESULT_WORDS], wanted_results[RESULT_WORDS];

static void run_reference(int is_dry) {
  model_start(loop, call.from, call.to, is_dry);
  invoke(loop->reference, wanted_results);
}

static int unit_of(int k) { return loop->buffers[k].is_aligned ? BLOCK : loop->buffers[k].element; }
static int statements_per_trip(void) { return loop->has_remainder_loop ? 1 : loop->copies; }

static void draw_scalars(int is_aligned) {
  int longest = 0, unit = is_aligned && draw(4) ? BLOCK : loop->element;
  for (int k = 0; k < BUFFERS; k++)
    if (loop->buffers[k].is_used && magnitude(loop->buffers[k].stride) > longest)
      longest = magnitude(loop->buffers[k].stride);
  call.trips = ONE_OF(draw(4), draw(12), draw(24), 8 + draw(40), draw(MOST_TRIPS));
  while (call.trips > 20 && call.trips * statements_per_trip() * longest > LONG_ROW)
    call.trips -= 8;
  int likeliest = loop->likeliest_stride, length = call.trips * statements_per_trip() * longest;
  call.from = draw(loop->lanes), call.to = draw(4) ? draw(loop->lanes + 2) : 0;
  call.stride = ONE_OF(likeliest, likeliest, likeliest, -likeliest, 0, 2 * BLOCK, draw(600) - 300) & -unit;
  call.rows = 1 + draw(call.trips > 24 ? 2 : 4);
  call.pitch = ONE_OF(length, length + draw(300), -length - draw(300), 0, draw(600) - 300) & -unit;
  call.choices = ONE_OF(-1, draw(-1), draw(-1), draw(-1), 0);
  call.stop = draw(2) ? -1 : draw(call.trips * statements_per_trip() + 1);
  for (int i = 0, share = draw(5); i < FLAG_COUNT; i++)
    call.flags[i] = (draw(4) < share ? TAKES_ACCESS : 0) | (i >= (uint32_t)call.stop ? TAKES_EXIT : 0);
  for (int k = 0; k < BUFFERS; k++)
    for (int i = 0; i < TABLE_ENTRIES; i++)
      call.table[k][i] = (draw(2) * call.pitch + draw(512)) & -(is_aligned && draw(8) ? BLOCK : loop->element);
}

static void place_apart(int is_aligned) {
  for (int k = 0; k < BUFFERS; k++) {
    int lane = is_aligned && draw(12) ? 0 : ONE_OF(0, 1, 4, 64, 124, 127, draw(BLOCK), draw(BLOCK), draw(BLOCK));
    call.homes[k] = k, call.pointers[k] = regions[k] + REGION / 2 + (lane & -unit_of(k));
  }
}

// Near the edges of what a distance test may accept. `touched` must be that of the present places.
static int draw_distance(int writer, int other) {
  int size = loop->buffers[writer].element, stride = loop->buffers[draw(2) ? writer : other].stride;
  int near = ONE_OF(0, 0, size, -size, draw(17) - 8, draw(2 * BLOCK) - BLOCK), sign = ONE_OF(1, -1);
  int iteration = magnitude(stride) * ONE_OF(1, loop->copies, loop->copies) << ONE_OF(0, 0, 1, 1, 2, 2, 3, 3, 4);
  if (draw(4) || !touched[writer].end || !touched[other].end)
    return near + sign * ONE_OF(size, BLOCK, iteration, iteration, iteration + BLOCK, iteration + 2 * BLOCK, draw(600));
  // One end of what the writer touches meets one end of what the other does.
  int own_end = (draw(2) ? touched[writer].start : touched[writer].end) - call.pointers[writer];
  int other_end = (draw(2) ? touched[other].start : touched[other].end) - call.pointers[other];
  return other_end - own_end + near + sign * ONE_OF(0, 0, 0, BLOCK, iteration);
}

static int may_overlap(int k) { return loop->buffers[k].is_used && !loop->buffers[k].is_noalias; }

// Moves a buffer that is written to the region of another, if the loop has such a pair.
static void overlap(enum Layout layout, int is_aligned) {
  for (int attempt = 0; attempt < 64; attempt++) {
    int writer = draw(BUFFERS), other = draw(BUFFERS);
    if (call.homes[writer] == call.homes[other] || !loop->buffers[writer].is_written || !may_overlap(writer) ||
        !may_overlap(other))
      continue;
    run_reference(1);
    uint8_t *wanted = call.pointers[other] + (layout == IN_PLACE ? 0 : draw_distance(writer, other));
    int moved = (uint8_t *)((uintptr_t)wanted & -(is_aligned ? BLOCK : unit_of(writer))) - call.pointers[writer];
    // Those that overlap it already come along.
    for (int k = 0, home = call.homes[writer]; k < BUFFERS; k++)
      if (call.homes[k] == home)
        call.homes[k] = call.homes[other],
        call.pointers[k] = (uint8_t *)((uintptr_t)(call.pointers[k] + moved) & -unit_of(k));
    return;
  }
}

static struct extent blocks_touched_in(int home) {
  struct extent all = {0, 0};
  for (int k = 0; k < BUFFERS; k++)
    if (call.homes[k] == home && touched[k].end)
      extend(&all, touched[k].start, touched[k].end);
  return (struct extent){(uint8_t *)((uintptr_t)all.start & -BLOCK),
                         (uint8_t *)((uintptr_t)(all.end + BLOCK - 1) & -BLOCK)};
}

// Returns what is worth comparing in the region. Buffers that are never touched go into a guard page.
static struct extent move_to_guard(int home) {
  struct extent blocks = blocks_touched_in(home);
  uint8_t *start = regions[home], *end = start + REGION;
  int length = blocks.end - blocks.start, at_end = draw(2);
  int moved = !blocks.end ? -REGION / 2 - PAGE / 2 : at_end ? end - blocks.end : start - blocks.start;
  for (int k = 0; k < BUFFERS; k++)
    if (call.homes[k] == home)
      call.pointers[k] += moved;
  if (!blocks.end)
    return (struct extent){0, 0};
  return at_end ? (struct extent){end - length - MARGIN, end} : (struct extent){start, start + length + MARGIN};
}

static void fill(const struct extent watched[BUFFERS], uint64_t noise) {
  for (int home = 0; home < BUFFERS; home++)
    for (uint64_t *word = (uint64_t *)watched[home].start; word < (uint64_t *)watched[home].end; word++)
      noise ^= noise << 13, noise ^= noise >> 7, *word = noise ^= noise << 17;
}

static void compare(const void *ours, const void *wanted, int length) {
  for (int i = 0; i < length / 8; i++) {
    uint64_t difference = ((uint64_t *)ours)[i] ^ ((uint64_t *)wanted)[i];
    if (difference)
      fail("WRONG", (uint8_t *)ours + 8 * i + __builtin_ctzll(difference) / 8);
  }
}

static void check_case(void) {
  static const enum Layout layouts[] = {MISALIGNED,  ALIGNED,     MISALIGNED,  IN_PLACE,
                                        OVERLAPPING, OVERLAPPING, OVERLAPPING, OVERLAPPING};
  static uint64_t wanted[BUFFERS][REGION / 8];
  state = (loop->seed * CASES + current_case) * 2654435761u | 1;
  // Neighbouring seeds start alike.
  draw(1), draw(1);
  enum Layout layout = layouts[current_case & 7];
  int is_aligned = layout == ALIGNED || (layout >= IN_PLACE && !draw(8));
  draw_scalars(is_aligned);
  place_apart(is_aligned);
  for (int pairs = layout >= IN_PLACE ? ONE_OF(1, 1, 1, 2) : 0; pairs; pairs--)
    overlap(layout, is_aligned);
  run_reference(1);
  struct extent watched[BUFFERS];
  for (int home = 0; home < BUFFERS; home++)
    watched[home] = move_to_guard(home);

  fill(watched, state);
  run_reference(0);
  for (int home = 0; home < BUFFERS; home++)
    for (int i = 0; i < (watched[home].end - watched[home].start) / 8; i++)
      wanted[home][i] = ((uint64_t *)watched[home].start)[i];
  fill(watched, state);
  invoke(loop->kernel, our_results);
  for (int home = 0; home < BUFFERS; home++)
    compare(watched[home].start, wanted[home], watched[home].end - watched[home].start);
  compare(our_results, wanted_results, sizeof our_results);
}

// Marks the end of a counted call in the trace.
__attribute__((noinline)) void after_kernel(void) { __asm__ volatile(""); }

static void counted_call(int statements, int is_aligned) {
  static const int lanes[] = {20, 36, 72, 104};
  call.trips = 0;
  while (call.trips * statements_per_trip() < statements)
    call.trips++;
  call.from = 2, call.to = loop->lanes - 2, call.stride = loop->likeliest_stride, call.rows = 3;
  call.pitch = is_aligned ? PAGE : PAGE + 12, call.choices = TAKES_ACCESS | 0x77777770, call.stop = -1;
  for (int i = 0; i < FLAG_COUNT; i++)
    call.flags[i] = i & 3 ? TAKES_ACCESS : 0;
  for (int k = 0; k < BUFFERS; k++) {
    call.pointers[k] = regions[k] + REGION / 2 + (is_aligned ? 0 : lanes[k] & -unit_of(k));
    for (int i = 0; i < TABLE_ENTRIES; i++)
      call.table[k][i] = i * call.pitch;
  }
  invoke(loop->kernel, our_results);
  after_kernel();
}

static void prepare(void) {
  enum { SIGBUS = 7, SIGSEGV = 11, SIGVTALRM = 26, ITIMER_VIRTUAL = 1 };
  long fault_action[8] = {(long)on_fault}, timer_action[8] = {(long)on_timer}, timer[4] = {0, 0, SECONDS_TO_HANG, 0};
  sys(SYS_SIGACTION, SIGSEGV, (long)fault_action, 0, 8, 0, 0);
  sys(SYS_SIGACTION, SIGBUS, (long)fault_action, 0, 8, 0, 0);
  sys(SYS_SIGACTION, SIGVTALRM, (long)timer_action, 0, 8, 0, 0);
  sys(SYS_SETITIMER, ITIMER_VIRTUAL, (long)timer, 0, 0, 0, 0);
  for (int k = 0; k < BUFFERS; k++)
    regions[k] = guarded_pages(REGION / PAGE);
}

int main(int argc, char **argv) {
  uint32_t first_case = 0;
  for (const char *digit = argc > 2 ? argv[2] : ""; *digit; digit++)
    first_case = 10 * first_case + *digit - '0';
  int is_counting = argv[1][1] == 'o';
  prepare();
  for (loop = loops; loop < loops + loop_count; loop++)
    if (is_counting)
      counted_call(COUNTED_LONG_ROW, 0), counted_call(COUNTED_LONG_ROW, 1), counted_call(COUNTED_SHORT_ROW, 0);
    else
      for (current_case = first_case; current_case < (argc > 2 ? first_case + 1 : CASES); current_case++)
        check_case();
  put("ok");
  for (int i = 0; i < sizeof entered; i++)
    if (entered[i])
      put(" "), put_hex(i);
  put("\n");
  return 0;
}
