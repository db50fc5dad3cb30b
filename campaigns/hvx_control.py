"""A kernel's control flow and addresses, as IR. They are the same in the vector form and in the scalar one."""

from hvx_accesses import ModelAccesses, VectorAccesses
from hvx_builder import Builder
from hvx_loops import BLOCK, BUFFERS, Access, Condition, Counts, Entry, Kernel, OwnTest, Rows, Walk

# These agree with `struct call` in hvx_driver.c.
TABLE_ENTRIES, FLAG_COUNT, POINTER_RESULTS = 16, 256, 512
TAKES_ACCESS, TAKES_EXIT, TAKES_OTHER_ENTRY = 1, 2, 4
SCALARS = ["trips", "from", "to", "stride", "rows", "pitch", "choices", "stop"]


def define(kernel: Kernel, name: str, form: type[VectorAccesses | ModelAccesses], attributes: str = "") -> str:
    parameters = [
        f"ptr{' noalias' * buffer.is_noalias}{f' align {BLOCK}' * buffer.is_aligned} %{letter}"
        for buffer, letter in zip(kernel.buffers, BUFFERS, strict=True)
    ]
    parameters += [f"i32 %{scalar}" for scalar in SCALARS]
    parameters += ["ptr %table", "ptr %flags", f"ptr align {BLOCK} %results"]
    return f"define void @{name}({', '.join(parameters)}) {attributes} {{\n{Writer(kernel, form).function()}\n}}\n"


class Writer:
    """For each buffer, `X.row` is where the row starts, and `X.at` is the pointer that steps on or is indexed."""

    def __init__(self, kernel: Kernel, form: type[VectorAccesses | ModelAccesses]) -> None:
        self.kernel, self.counter, self.code = kernel, kernel.counter, Builder()
        self.buffers = {k: kernel.buffers[k] for k in kernel.used}
        self.word = f"i{self.counter.bits}"
        self.accesses = form(kernel, self.code)
        for k in self.buffers:
            self.code.declare(f"{BUFFERS[k]}.row", "ptr", f"%{BUFFERS[k]}")
            self.code.declare(f"{BUFFERS[k]}.at", "ptr", f"%{BUFFERS[k]}")
        # `trip` counts copies of the statement, whichever way the loop's own counter goes.
        for variable, its_type in (("trip", "i32"), ("row", "i32"), ("count", self.word)):
            self.code.declare(variable, its_type, "0")

    def function(self) -> str:
        code, kernel = self.code, self.kernel
        passed, failed, done = code.labels("passed", "failed", "done")
        if kernel.own_test:
            code.branch(self.own_test(kernel.own_test), passed, failed if kernel.own_test.has_other_loop else done)
            if kernel.own_test.has_other_loop:
                code.start(failed)
                self.nest()
                code.jump(done)
            code.start(passed)
        self.nest()
        code.start(done)
        if kernel.reports_sum:
            self.accesses.report_sum("%results")
        if kernel.reports_pointers:
            for k in self.buffers:
                address = code.value(f"ptrtoint ptr {self.position(k)} to i32")
                code.do(f"store i32 {address}, ptr {self.moved('%results', POINTER_RESULTS + 4 * k)}")
        code.do("ret void")
        return code.body()

    def own_test(self, test: OwnTest) -> str:
        code = self.code
        first, second = (code.value(f"ptrtoint ptr %{BUFFERS[k]} to i32") for k in test.buffers)
        if test.is_of_alignment:
            lanes = code.value(f"and i32 {code.value(f'or i32 {first}, {second}')}, {test.number - 1}")
            return code.value(f"icmp {'ne' if test.is_inverted else 'eq'} i32 {lanes}, 0")
        distance = code.value(f"sub i32 {first}, {second}")
        return code.value(f"icmp {'ult' if test.is_inverted else 'uge'} i32 {distance}, {test.number}")

    def nest(self) -> None:
        code = self.code
        if not self.kernel.is_nest:
            return self.row()
        top, done = code.labels("outer", "outer.done")
        code.start(top)
        for k, buffer in self.buffers.items():
            start = self.from_table(k, "row") if buffer.rows == Rows.TABLE else code.read(f"{BUFFERS[k]}.row")
            code.write(f"{BUFFERS[k]}.at", start)
        code.write("trip", "0")
        self.row()
        for k, buffer in self.buffers.items():
            start = self.position(k) if buffer.rows == Rows.AFTER_THE_LAST else code.read(f"{BUFFERS[k]}.row")
            pitch = {Rows.CONSTANT_PITCH: str(buffer.constant_pitch), Rows.SAME: "0"}.get(buffer.rows, "%pitch")
            code.write(f"{BUFFERS[k]}.row", self.moved(start, pitch))
        code.write("row", following := code.value(f"add i32 {code.read('row')}, 1"))
        code.branch(code.value(f"icmp slt i32 {following}, %rows"), top, done)
        code.start(done)

    def row(self) -> None:
        code, kernel, counter = self.code, self.kernel, self.counter
        for access in kernel.before:
            self.access(access)
        trips = "%trips" if counter.constant_trips is None else str(counter.constant_trips)
        statements = trips if kernel.has_remainder_loop else self.times(trips, kernel.copies)
        start = code.read(f"{BUFFERS[counter.buffer]}.at")
        end = code.resize(self.times(statements, counter.unit), 32, counter.bits)
        if counter.predicate != "ne" and counter.unit > 1 and counter.constant_trips is None:
            # Such a count need not be whole vectors.
            spare = code.resize(code.value("and i32 %from, 7"), 32, counter.bits)
            end = code.value(f"add {self.word} {end}, {spare}")
        code.write("count", end if counter.counts == Counts.DOWN else "0")

        (done,) = code.labels("row.done")
        self.loop(kernel.unrolled, kernel.copies, self.bound(statements, start, end, kernel.copies), done, is_main=True)
        if kernel.has_remainder_loop:
            self.loop(
                [(0, it) for it in kernel.statement], 1, self.bound(statements, start, end, 1), done, is_main=False
            )
        code.start(done)
        for access in kernel.after:
            self.access(access)

    def bound(self, statements: str, start: str, end: str, copies: int) -> str:
        """What a loop's counter, or pointer, is compared with."""
        code, counter, step = self.code, self.counter, self.counter.unit * copies
        left_over = "0"
        if self.kernel.has_remainder_loop and copies > 1:
            whole = self.times(code.value(f"udiv i32 {statements}, {copies}"), copies)
            statements, left_over = whole, code.value(f"sub i32 {statements}, {whole}")
        if counter.counts == Counts.BY_POINTER:
            stride = self.buffers[counter.buffer].stride
            beyond = self.moved(start, self.times(statements, stride))
            return self.moved(beyond, -stride) if counter.predicate in ("ule", "uge") else beyond
        if counter.counts == Counts.UP:
            is_last = left_over == "0" or counter.predicate.endswith("le")
            return end if is_last else code.resize(self.times(statements, counter.unit), 32, counter.bits)
        if counter.predicate == "ne":
            return code.resize(self.times(left_over, counter.unit), 32, counter.bits)
        if counter.predicate == "sgt" and left_over == "0":
            return "0"
        return str(step - counter.predicate.endswith("gt"))

    def goes_on(self, bound: str, copies: int) -> str:
        code, counter = self.code, self.counter
        if counter.counts == Counts.BY_POINTER:
            return code.value(f"icmp {counter.predicate} ptr {code.read(f'{BUFFERS[counter.buffer]}.at')}, {bound}")
        count = code.read("count")
        if counter.predicate.endswith("le"):
            count = code.value(f"add {self.word} {count}, {counter.unit * copies}")
        return code.value(f"icmp {counter.predicate} {self.word} {count}, {bound}")

    def loop(self, iteration: list[tuple[int, Access]], copies: int, bound: str, leave: str, is_main: bool) -> None:
        code, kernel = self.code, self.kernel
        enter, other, test, top, middle, done = code.labels("enter", "other", "test", "loop", "middle", "loop.done")
        entry, early_exit = (kernel.entry, kernel.early_exit) if is_main else (Entry.PLAIN, None)
        header = test if self.counter.is_tested_first else top
        if entry != Entry.PLAIN:
            code.branch(self.goes_on(bound, copies), enter, done)
            code.start(enter)
            code.branch(self.holds(Condition.INVARIANT, TAKES_OTHER_ENTRY), other, header)
            code.start(other)
            for k, buffer in self.buffers.items():
                if k != self.counter.buffer:
                    code.write(f"{BUFFERS[k]}.at", self.moved(code.read(f"{BUFFERS[k]}.at"), buffer.element))
            code.jump(header if entry == Entry.TWO_EDGES else middle)
        if entry == Entry.PLAIN or self.counter.is_tested_first:
            code.start(test)
            code.branch(self.goes_on(bound, copies), top, done)

        code.start(top)
        for position in range(len(iteration) + 1):
            if entry == Entry.ALSO_IN_THE_MIDDLE and position == 1:
                code.start(middle)
            if early_exit and position == early_exit.position:
                self.exit_early(early_exit.condition, leave)
            if position < len(iteration):
                self.access(iteration[position][1], copy=iteration[position][0])
        self.advance(copies)
        if self.counter.is_tested_first:
            code.jump(test)
        else:
            code.branch(self.goes_on(bound, copies), top, done)
        code.start(done)

    def exit_early(self, condition: Condition, leave: str) -> None:
        code = self.code
        (stay,) = code.labels("stay")
        if condition == Condition.BY_TRIP:
            code.branch(code.value(f"icmp uge i32 {code.read('trip')}, %stop"), leave, stay)
        else:
            code.branch(self.holds(condition, TAKES_EXIT), leave, stay)
        code.start(stay)

    def advance(self, copies: int) -> None:
        code, counter = self.code, self.counter
        for k, buffer in self.buffers.items():
            if buffer.walk in (Walk.POINTER, Walk.INTEGER):
                at, stride = code.read(f"{BUFFERS[k]}.at"), self.strides(k, str(copies))
                if buffer.walk == Walk.POINTER:
                    at = self.moved(at, stride)
                else:
                    address = code.value(f"add i32 {code.value(f'ptrtoint ptr {at} to i32')}, {stride}")
                    at = code.value(f"inttoptr i32 {address} to ptr")
                code.write(f"{BUFFERS[k]}.at", at)
        code.write("trip", code.value(f"add i32 {code.read('trip')}, {copies}"))
        step = counter.unit * copies * (-1 if counter.counts == Counts.DOWN else 1)
        code.write(
            "count", code.value(f"add{' nsw' * self.kernel.is_inbounds} {self.word} {code.read('count')}, {step}")
        )

    def access(self, access: Access, copy: int = 0) -> None:
        code = self.code
        taken, join = code.labels("taken", "join")
        if access.condition:
            code.branch(self.holds(access.condition, TAKES_ACCESS), taken, join)
            code.start(taken)
        pointer = self.moved(self.position(access.buffer), self.strides(access.buffer, str(copy)))
        self.accesses.make(access, self.moved(pointer, access.offset))
        if access.condition:
            code.start(join)

    def holds(self, condition: Condition, bit: int) -> str:
        code, bits = self.code, "%choices"
        if condition == Condition.BY_TRIP:
            bits = code.value(f"lshr i32 %choices, {self.wrapped('trip', 32)}")
        elif condition == Condition.BY_DATA:
            bits = code.resize(
                code.value(f"load i8, ptr {self.moved('%flags', self.wrapped('trip', FLAG_COUNT))}"), 8, 32
            )
        return code.value(f"icmp ne i32 {code.value(f'and i32 {bits}, {bit}')}, 0")

    def position(self, k: int) -> str:
        """Where the iteration's first statement is in a buffer."""
        code, buffer, counter = self.code, self.buffers[k], self.counter
        if buffer.walk == Walk.TABLE:
            return self.from_table(k, "trip")
        at = code.read(f"{BUFFERS[k]}.at")
        if buffer.walk != Walk.INDEX:
            return at
        if counter.counts == Counts.UP and not buffer.has_run_time_stride and buffer.stride % counter.unit == 0:
            count = code.resize(code.read("count"), counter.bits, 32)
            return self.moved(at, self.times(count, buffer.stride // counter.unit))
        return self.moved(at, self.strides(k, code.read("trip")))

    def from_table(self, k: int, variable: str) -> str:
        offset = self.times(self.wrapped(variable, TABLE_ENTRIES), 4)
        return self.code.value(f"load ptr, ptr {self.moved(self.moved('%table', 4 * TABLE_ENTRIES * k), offset)}")

    def wrapped(self, variable: str, limit: int) -> str:
        return self.code.value(f"and i32 {self.code.read(variable)}, {limit - 1}")

    def strides(self, k: int, count: str) -> str:
        buffer = self.buffers[k]
        if not buffer.has_run_time_stride:
            return self.times(count, buffer.stride)
        return (
            self.code.value(f"mul i32 %stride, {count}") if count.startswith("%") else self.times("%stride", int(count))
        )

    def times(self, word: str, factor: int) -> str:
        if not word.startswith("%") or factor == 0:
            return str(factor and int(word) * factor)
        return word if factor == 1 else self.code.value(f"mul{' nsw' * self.kernel.is_inbounds} i32 {word}, {factor}")

    def moved(self, pointer: str, offset: int | str) -> str:
        if str(offset) == "0":
            return pointer
        return self.code.value(f"getelementptr{' inbounds' * self.kernel.is_inbounds} i8, ptr {pointer}, i32 {offset}")
