"""The two forms of a kernel's accesses: vectors, which are tested, and calls of the scalar model in hvx_model.c."""

from hvx_builder import Builder
from hvx_loops import BLOCK, Access, Flaw, Kernel, Mask, Operation

REGISTER, PREDICATE = "<32 x i32>", "<128 x i1>"
MASKED_OFF = 9


class ModelAccesses:
    def __init__(self, kernel: Kernel, code: Builder) -> None:
        self.numbers, self.code = {access: number for number, access in enumerate(kernel.accesses)}, code

    def make(self, access: Access, pointer: str) -> None:
        self.code.do(
            f"call void @model_access(i32 {self.numbers[access]}, ptr {pointer}, i32 {self.code.read('trip')})"
        )

    def report_sum(self, pointer: str) -> None:
        self.code.do(f"call void @model_report_sum(ptr {pointer})")


class VectorAccesses:
    def __init__(self, kernel: Kernel, code: Builder) -> None:
        self.kernel, self.code, self.lanes, self.bits = kernel, code, kernel.lanes, 8 * kernel.element
        self.vector = f"<{self.lanes} x i{self.bits}>"
        code.declare("total", self.vector, "zeroinitializer")
        code.declare("sum", self.vector, "zeroinitializer")

    def make(self, access: Access, pointer: str) -> None:
        code, element = self.code, self.kernel.buffers[access.buffer].element
        bits, factor = 8 * element, f"splat (i{self.bits} {access.factor})"
        if access.operation == Operation.SCALAR_STORE:
            value = code.resize(code.value(f"add i32 {code.read('trip')}, {access.factor}"), 32, bits)
            code.do(f"store i{bits} {value}, ptr {pointer}, align {element}")
        elif access.operation == Operation.SCALAR_LOAD:
            value = code.resize(code.value(f"load i{bits}, ptr {pointer}, align {element}"), bits, self.bits)
            self.add_to("total", code.splat(value, self.bits, self.lanes))
        elif access.operation == Operation.LOAD:
            value = code.resize(self.load(access, pointer, element), bits, self.bits, self.lanes)
            self.add_to("total", value if access.factor == 1 else code.value(f"mul {self.vector} {value}, {factor}"))
        else:
            total = code.read("total")
            value = code.resize(code.value(f"add {self.vector} {total}, {factor}"), self.bits, bits, self.lanes)
            store = self.helper_store if access.operation == Operation.HELPER_STORE else self.store
            store(access, pointer, element, value)
            if self.kernel.reports_sum:
                self.add_to("sum", total)
            if not access.keeps_total:
                code.write("total", "zeroinitializer")

    def report_sum(self, pointer: str) -> None:
        self.add_to("sum", self.code.read("total"))
        self.code.do(f"store {self.vector} {self.code.read('sum')}, ptr {pointer}, align {BLOCK}")

    def add_to(self, variable: str, value: str) -> None:
        self.code.write(variable, self.code.value(f"add {self.vector} {self.code.read(variable)}, {value}"))

    def load(self, access: Access, pointer: str, element: int) -> str:
        vector = f"<{self.lanes} x i{8 * element}>"
        if not access.mask:
            return self.code.value(f"load {vector}, ptr {pointer}, align {element}")
        operands = f"ptr {pointer}, i32 {element}, {self.mask(access, element)}"
        return self.code.value(
            f"call {vector} @llvm.masked.load({operands}, {vector} splat (i{8 * element} {MASKED_OFF}))"
        )

    def store(self, access: Access, pointer: str, element: int, value: str) -> None:
        operands = f"<{self.lanes} x i{8 * element}> {value}, ptr {pointer}"
        if access.mask:
            self.code.do(f"call void @llvm.masked.store({operands}, i32 {element}, {self.mask(access, element)})")
        else:
            self.code.do(f"store {operands}, align {element}")

    def mask(self, access: Access, element: int) -> str:
        """With its type."""
        code, lanes, flags = self.code, self.lanes, f"<{self.lanes} x i1>"
        if access.mask == Mask.CONSTANT:
            return f"{flags} <{', '.join(f'i1 {access.bits >> lane // 2 & 1}' for lane in range(lanes))}>"
        bits = 8 * element if lanes < 200 else 16
        numbers = f"<{lanes} x i{bits}> <{', '.join(f'i{bits} {lane}' for lane in range(lanes))}>"

        def compared(predicate: str, limit: str) -> str:
            return code.value(f"icmp {predicate} {numbers}, {code.splat(code.resize(limit, 32, bits), bits, lanes)}")

        mask = compared("ult", "%to")
        if access.mask == Mask.BETWEEN:
            mask = code.value(f"and {flags} {mask}, {compared('uge', '%from')}")
        return f"{flags} {mask}"

    def hvx(self, result: str, name: str, *operands: str) -> str:
        """With its type."""
        return f"{result} " + self.code.value(f"call {result} @llvm.hexagon.V6.{name}.128B({', '.join(operands)})")

    def helper_store(self, access: Access, pointer: str, element: int, value: str) -> None:
        """The model's helper_store says the same in C."""
        code, bits, whole = self.code, 8 * element, BLOCK // element

        def flawed(word: str, flaw: Flaw) -> str:
            return "i32 " + (code.value(f"add i32 {word}, 1") if access.flaw == flaw else word)

        vector = f"<{self.lanes} x i{bits}>"
        repeating = ", ".join(f"i32 {lane % self.lanes}" for lane in range(whole))
        filled = code.value(f"shufflevector {vector} {value}, {vector} poison, <{whole} x i32> <{repeating}>")
        register = f"{REGISTER} " + code.value(f"bitcast <{whole} x i{bits}> {filled} to {REGISTER}")
        address = code.value(f"ptrtoint ptr {pointer} to i32")
        rotated = self.hvx(REGISTER, "vlalignb", register, register, flawed(address, Flaw.ROTATION))
        lane = code.value(f"and i32 {address}, {BLOCK - 1}")
        end = code.value(f"add i32 {lane}, {access.size}")
        below_start = self.hvx(PREDICATE, "pred.scalar2", flawed(address, Flaw.START))
        below_end = self.hvx(PREDICATE, "pred.scalar2v2", f"i32 {end}")
        branching, upper, lower = code.labels("spills", "upper", "lower")
        code.start(branching)
        code.branch(code.value(f"icmp ugt i32 {end}, {BLOCK + (access.flaw == Flaw.THRESHOLD)}"), upper, lower)

        code.start(upper)
        spilt = self.hvx(PREDICATE, "pred.scalar2v2", flawed(end, Flaw.UPPER_END))
        next_block = code.value(f"getelementptr i8, ptr {pointer}, i32 {BLOCK}")
        code.do(f"call void @llvm.hexagon.V6.vS32b.qpred.ai.128B({spilt}, ptr {next_block}, {rotated})")
        everything = self.hvx(PREDICATE, "veqb", rotated, rotated)

        code.start(lower)
        sources = f"[{everything.split()[-1]}, %{upper}], [{below_end.split()[-1]}, %{branching}]"
        kept = self.hvx(PREDICATE, "pred.or.n", below_start, f"{PREDICATE} {code.value(f'phi {PREDICATE} {sources}')}")
        code.do(f"call void @llvm.hexagon.V6.vS32b.nqpred.ai.128B({kept}, ptr {pointer}, {rotated})")
