"""Random GPU modules of ten kernels each, run by gpu_machine.py before and after ferrule-infer-as.

Every pointer that a kernel keeps has at least 32 bytes of data ahead of it, so the kernels are free of undefined
behaviour. No address reaches the output.
"""

import random
from pathlib import Path

from gpu_machine import outcomes
from seeds import run_campaign
from tools import IN_OPT, run

KERNELS = 10
PAIR = "{ ptr, i32, ptr }"


class Function:
    """Writes one body. `data` points at numbers, and `tables` at four such pointers each."""

    def __init__(self, rng: random.Random, is_amdgpu: bool, family: str, helpers: list[str]) -> None:
        self.rng, self.is_amdgpu, self.family, self.helpers = rng, is_amdgpu, family, helpers
        self.lines: list[str] = []
        self.data: list[str] = []
        self.tables: list[str] = []
        self.sum, self.block, self.count = "%n", "entry", 0

    def let(self, text: str) -> str:
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def start(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.block = label

    def stack(self, ty: str) -> str:
        if self.is_amdgpu:
            return self.let(f"addrspacecast ptr addrspace(5) {self.let(f'alloca {ty}, align 64, addrspace(5)')} to ptr")
        return self.let(f"alloca {ty}, align 64")

    def variable(self, name: str) -> str:
        return f"addrspacecast (ptr addrspace({3 if name != 'heap' else 1}) @{self.family}.{name} to ptr)"

    def pointer(self) -> str:
        return self.rng.choice(self.data[-2:] if self.rng.random() < 0.6 else self.data)

    def flag(self) -> str:
        return self.let(f"trunc i32 {self.let(f'lshr i32 {self.sum}, {self.rng.randrange(8)}')} to i1")

    def index(self, mask: int) -> str:
        return self.let(f"and i32 {self.sum}, {mask}") if self.rng.random() < 0.5 else str(self.rng.randint(0, mask))

    def mix(self, number: str) -> None:
        self.sum = self.let(f"add i32 {self.let(f'mul i32 {self.sum}, 31')}, {number}")

    def offset(self, base: str, ty: str, index: str) -> str:
        return self.let(f"getelementptr {self.rng.choice(['inbounds', 'inbounds', ''])} {ty}, ptr {base}, i32 {index}")

    def touch(self, pointer: str) -> None:
        address = self.offset(pointer, "i32", self.index(3))
        if self.rng.random() < 0.15:
            return self.mix(self.let(f"atomicrmw add ptr {address}, i32 {self.sum} monotonic"))
        self.mix(self.let(f"load i32, ptr {address}"))
        self.lines.append(f"store i32 {self.sum}, ptr {address}")

    def branch(self, condition: str, pointer: str) -> None:
        """Touches the pointer only if the condition holds, and keeps it or another."""
        label, before, total, other = f"b{self.count}", self.block, self.sum, self.pointer()
        self.lines.append(f"br i1 {condition}, label %{label}, label %{label}.end")
        self.start(label)
        self.touch(pointer)
        self.lines.append(f"br label %{label}.end")
        self.start(f"{label}.end")
        self.sum = self.let(f"phi i32 [{self.sum}, %{label}], [{total}, %{before}]")
        self.data.append(self.let(f"phi ptr [{pointer}, %{label}], [{other}, %{before}]"))

    def loop(self) -> None:
        label, before, first = f"l{self.count}", self.block, self.pointer()
        end = self.offset(first, "i32", "3")
        self.lines.append(f"br label %{label}")
        self.start(label)
        cursor = self.let(f"phi ptr [{first}, %{before}], [%{label}.next, %{label}]")
        self.lines.append(
            f"store i32 {self.sum}, ptr {cursor}\n%{label}.next = getelementptr inbounds i32, ptr {cursor}, i32 1"
        )
        self.lines.append(f"br i1 {self.let(f'icmp ult ptr %{label}.next, {end}')}, label %{label}, label %{label}.end")
        self.start(f"{label}.end")

    def new_table(self) -> None:
        table = self.stack("[4 x ptr]")
        if self.tables and self.rng.random() < 0.4:
            self.lines.append(
                f"call void @llvm.memcpy(ptr {table}, ptr {self.rng.choice(self.tables)}, i64 32, i1 false)"
            )
        else:
            self.fill(table)
        self.tables.append(table)

    def fill(self, table: str) -> None:
        usual = self.pointer()
        for slot in range(4):
            value = usual if self.rng.random() < 0.8 else self.pointer()
            self.lines.append(f"store ptr {value}, ptr {self.offset(table, 'ptr', str(slot))}")

    def slot(self) -> str:
        return self.offset(self.rng.choice(self.tables), "ptr", self.index(3))

    def call(self, helper: str, depth: str) -> None:
        pair = self.let(f"insertvalue {PAIR} zeroinitializer, ptr {self.pointer()}, 2")
        passing = "byval([4 x ptr]) " if helper.endswith("copy") else ""
        table = f"ptr {passing}{self.rng.choice(self.tables)}"
        result = self.let(
            f"call {PAIR} @{helper}(ptr {self.pointer()}, {PAIR} {pair}, {table}, i32 {self.sum}, i32 {depth})"
        )
        self.mix(self.let(f"extractvalue {PAIR} {result}, 1"))
        self.data.append(self.let(f"extractvalue {PAIR} {result}, 0"))

    def step(self) -> None:
        rng, pointer = self.rng, self.pointer()
        match rng.randrange(17):
            case 0:
                self.data.append(self.let(f"select i1 {self.flag()}, ptr {pointer}, ptr {self.pointer()}"))
            case 1:
                maybe = self.let(f"select i1 {self.flag()}, ptr {pointer}, ptr null")
                self.branch(self.let(f"icmp ne ptr {maybe}, null"), maybe)
            case 2:
                tests = ["amdgcn.is.shared", "amdgcn.is.private"] if self.is_amdgpu else ["nvvm.isspacep.shared"]
                test = self.let(f"call i1 @llvm.{rng.choice(tests)}(ptr {pointer})")
                self.branch(test if rng.random() < 0.7 else self.let(f"xor i1 {test}, true"), pointer)
            case 3:
                self.loop()
            case 4:
                self.new_table()
            case 5:
                self.lines.append(f"store ptr {pointer}, ptr {self.slot()}")
            case 6 | 7 | 8:
                self.data.append(self.let(f"load ptr, ptr {self.slot()}"))
            case 9:
                self.lines.append(f"store i64 {self.let(f'ptrtoint ptr {pointer} to i64')}, ptr {self.slot()}")
            case 10:
                self.lines.append(f"call void @{self.family}.opaque(ptr {self.slot()}, ptr {pointer})")
            case 11:
                bits = self.let(f"zext i32 {self.let(f'and i32 {self.sum}, 12')} to i64")
                moved = self.let(
                    f"{rng.choice(['xor', 'add', 'or'])} i64 {self.let(f'ptrtoint ptr {pointer} to i64')}, {bits}"
                )
                self.touch(self.let(f"inttoptr i64 {moved} to ptr"))
            case 12:
                self.mix(self.let(f"zext i1 {self.let(f'icmp eq ptr {pointer}, {self.pointer()}')} to i32"))
            case 13:
                self.tables.append(
                    self.let(f"select i1 {self.flag()}, ptr {rng.choice(self.tables)}, ptr {rng.choice(self.tables)}")
                )
            case 14:
                box = self.stack("ptr")
                self.lines.append(f"store ptr {rng.choice(self.tables)}, ptr {box}")
                self.tables.append(self.let(f"load ptr, ptr {box}"))
            case _ if self.helpers:
                self.call(rng.choice(self.helpers), "1")
        self.touch(self.pointer())

    def helper(self, name: str) -> str:
        self.data += ["%p", self.let(f"extractvalue {PAIR} %pair, 2")]
        self.tables.append("%table")
        self.data[:0] = [self.variable("tile")] * (self.rng.random() < 0.3)
        for _ in range(self.rng.randint(1, 4)):
            self.step()
        if self.rng.random() < 0.3:
            self.lines.append(f"br i1 {self.let('icmp eq i32 %depth, 0')}, label %last, label %deeper")
            self.start("last")
            self.finish()
            self.start("deeper")
            self.call(name, "0")
        self.finish()
        linkage = self.rng.choice(["internal", "internal", "", "linkonce_odr", "weak"])
        table = "ptr byval([4 x ptr])" if name.endswith("copy") else "ptr"
        return self.text(f"define {linkage} {PAIR} @{name}(ptr %p, {PAIR} %pair, {table} %table, i32 %n, i32 %depth)")

    def finish(self) -> None:
        half = self.let(f"insertvalue {PAIR} poison, ptr {self.pointer()}, 0")
        self.lines.append(f"ret {PAIR} {self.let(f'insertvalue {PAIR} {half}, i32 {self.sum}, 1')}")

    def kernel(self) -> str:
        out = self.let("addrspacecast ptr addrspace(1) %out to ptr") if self.is_amdgpu else "%out"
        choices = [out, self.stack("[16 x i32]"), self.variable("tile"), self.variable("heap")]
        self.data += self.rng.sample(choices, self.rng.randint(1, 4))
        for pointer in choices:
            self.lines.append(f"call void @llvm.memset(ptr {pointer}, i8 {self.rng.randrange(99)}, i64 64, i1 false)")
        self.new_table()
        if self.rng.random() < 0.4:
            self.fill(self.variable("table"))
            self.tables.append(self.variable("table"))
        for _ in range(self.rng.randint(3, 9)):
            self.step()
        for pointer in choices:
            self.mix(self.let(f"load i32, ptr {self.offset(pointer, 'i32', self.index(7))}"))
        self.lines.append(f"store i32 {self.sum}, ptr {self.offset(out, 'i32', '99')}\nret void")
        head = "amdgpu_kernel void @{}(ptr addrspace(1) %out" if self.is_amdgpu else "ptx_kernel void @{}(ptr %out"
        return self.text(f"define {head.format(self.family)}, i32 %n)")

    def text(self, header: str) -> str:
        return "\n".join([f"{header} {{\nentry:", *self.lines, "}"])


def family(rng: random.Random, is_amdgpu: bool, name: str) -> str:
    parts = [
        f"@{name}.tile = internal addrspace(3) global [16 x i32] poison, align 64",
        f"@{name}.table = internal addrspace(3) global [4 x ptr] poison, align 8",
        f"@{name}.heap = internal addrspace(1) global [16 x i32] zeroinitializer, align 64",
        # The pass may not look into a function that the linker can replace.
        f"define weak void @{name}.opaque(ptr %slot, ptr %p) {{\nstore ptr %p, ptr %slot\nret void\n}}",
    ]
    helpers: list[str] = []
    for number in range(rng.randint(0, 3)):
        helper = f"{name}.f{number}{'.copy' * (not is_amdgpu and rng.random() < 0.3)}"
        parts.append(Function(rng, is_amdgpu, name, list(helpers)).helper(helper))
        helpers.append(helper)
    return "\n".join([*parts, Function(rng, is_amdgpu, name, helpers).kernel()])


def trial(seed: int, folder: Path) -> str | None:
    rng, source = random.Random(seed), folder / "kernels.ll"
    triple = rng.choice(["amdgcn-amd-amdhsa", "nvptx64-nvidia-cuda"])
    families = (family(rng, "amd" in triple, f"k{number}") for number in range(KERNELS))
    source.write_text("\n".join([f'target triple = "{triple}"', *families]))
    passes = rng.choice(["ferrule-infer-as"] * 3 + ["ferrule-infer-as<budget=40>", "ferrule-ipsccp,ferrule-infer-as"])
    before = outcomes(run("opt", source).output)
    after = outcomes(run("opt", *IN_OPT, f"-passes={passes}", "-verify-analysis-invalidation", source).output)
    faults = [f"{old} became {new}" for old, new in zip(before, after, strict=True) if old != new or "trap" in old]
    return "; ".join(faults) or None


if __name__ == "__main__":
    run_campaign(trial)
