"""Functions on narrow integers, full of checks that nearly hold or just do.

Each is `i32 f(i32 a, i32 b, i32 active, ptr slice)`. Only the check whose number is `active` is made, so that no
check hides another. Flags are kept by calls that the analysis cannot see through, so no function computes poison.
"""

import random
from collections.abc import Callable

VARIABLES = "abcd"
MOST_CHECKS = 12
TABLE_LENGTH = 64
ORDERS = ["ult", "ule", "ugt", "uge"] * 2 + ["slt", "sle", "sgt", "sge", "ne"]
DECLARATIONS = """declare void @fail(i32) noreturn
declare void @require(i1 zeroext)
declare void @tick()
"""


class Function:
    def __init__(self, rng: random.Random, name: str, width: int, helper: str | None) -> None:
        """With a helper to call, it is one of the program's functions. Without, it is a helper."""
        self.rng, self.name, self.width, self.helper = rng, name, width, helper
        self.ty = f"i{width}"
        self.lines: list[str] = []
        self.names = self.checks = 0

    def fresh(self) -> str:
        self.names += 1
        return f"n{self.names}"

    def value(self, text: str) -> str:
        self.lines.append(f"%{(name := self.fresh())} = {text}")
        return f"%{name}"

    def load(self, variable: str) -> str:
        return self.value(f"load {self.ty}, ptr %{variable}")

    def store(self, variable: str, value: str) -> None:
        self.lines.append(f"store {self.ty} {value}, ptr %{variable}")

    def constant(self) -> str:
        return str(self.rng.choice([0, 1, 1, 2, 3, 4, -1, -2, -4, self.rng.randrange(1 << self.width - 1)]))

    def operand(self) -> str:
        return self.constant() if self.rng.random() < 0.2 else self.load(self.rng.choice(VARIABLES))

    def arithmetic(self, operation: str, left: str, right: str) -> str:
        """It may get a flag. A run that would break that ends first."""
        flag = self.rng.choice(["", "nuw", "nuw", "nsw"])
        if flag:
            widen = "zext" if flag == "nuw" else "sext"
            plain = self.value(f"{operation} {self.ty} {left}, {right}")
            wide = [self.value(f"{widen} {self.ty} {one} to i32") for one in (left, right, plain)]
            exact = self.value(f"{operation} i32 {wide[0]}, {wide[1]}")
            self.lines.append(f"call void @require(i1 {self.value(f'icmp eq i32 {exact}, {wide[2]}')})")
        return self.value(f"{operation} {flag} {self.ty} {left}, {right}")

    def by_table(self, index: str) -> str:
        """Its entries are halfwords, and are also read as bytes."""
        entry = self.rng.choice(["i8", "i16"])
        wide = self.value(f"zext {self.ty} {index} to i64")
        address = self.value(f"getelementptr {self.rng.choice(['', 'inbounds'])} {entry}, ptr @table, i64 {wide}")
        return self.value(f"trunc {entry} {self.value(f'load {entry}, ptr {address}')} to {self.ty}")

    def by_wide_integers(self, left: str, right: str) -> str:
        rng, shift = self.rng, self.rng.choice([0, 60, 64, 120])
        a, b = (self.value(f"{rng.choice(['zext', 'sext'])} {self.ty} {one} to i128") for one in (left, right))
        result = self.value(
            f"{rng.choice(['mul', 'add', 'sub', 'or'])} i128 {self.value(f'shl i128 {a}, {shift}')}, {b}"
        )
        lowered = self.value(f"{rng.choice(['lshr', 'ashr'])} i128 {result}, {shift + rng.randrange(3)}")
        return self.value(f"trunc i128 {lowered} to {self.ty}")

    def by_vector(self, left: str, right: str) -> str:
        rng, ty, vector = self.rng, self.ty, f"<2 x {self.ty}>"
        first = self.value(f"insertelement {vector} poison, {ty} {left}, i32 0")
        both = self.value(f"insertelement {vector} {first}, {ty} {right}, i32 1")
        other = f"<{ty} {rng.randint(1, 3)}, {ty} {rng.randint(1, 3)}>"
        result = self.value(f"{rng.choice(['add', 'and', 'lshr', 'urem', 'mul'])} {vector} {both}, {other}")
        mixed = self.value(
            f"shufflevector {vector} {result}, {vector} {other}, <2 x i32> <i32 {rng.randrange(4)}, i32 0>"
        )
        return self.value(f"extractelement {vector} {mixed}, i32 {rng.randrange(2)}")

    def by_other_width(self, left: str, right: str) -> str:
        rng = self.rng
        if rng.random() < 0.4:
            narrow = self.value(f"trunc {self.ty} {left} to i3")
            return self.value(f"{rng.choice(['zext', 'sext'])} i3 {narrow} to {self.ty}")
        a, b = (self.value(f"{rng.choice(['zext', 'zext', 'sext'])} {self.ty} {one} to i16") for one in (left, right))
        result = self.value(f"lshr i16 {self.value(f'add i16 {a}, {b}')}, {rng.randrange(2)}")
        return self.value(f"trunc i16 {result} to {self.ty}")

    def expression(self) -> str:
        rng, ty, left, right = self.rng, self.ty, self.load(self.rng.choice(VARIABLES)), self.operand()
        small = str(rng.randint(1, 3))
        intrinsic = rng.choice(["umin", "umin", "umax", "smin", "smax", "usub.sat"])
        ways: list[tuple[int, Callable[[], str]]] = [
            (4, lambda: right),
            (5, lambda: self.arithmetic(rng.choice(["add", "sub"]), left, rng.choice([right, self.constant()]))),
            (2, lambda: self.arithmetic(rng.choice(["mul", "shl"]), left, small)),
            (3, lambda: self.value(f"{rng.choice(['lshr', 'ashr', 'udiv', 'sdiv', 'urem'])} {ty} {left}, {small}")),
            (1, lambda: self.value(f"{rng.choice(['udiv', 'urem'])} {ty} {left}, {self.value(f'or {ty} {right}, 1')}")),
            (2, lambda: self.value(f"{rng.choice(['and', 'and', 'or', 'xor'])} {ty} {left}, {right}")),
            (2, lambda: self.value(f"call {ty} @llvm.{intrinsic}.{ty}({ty} {left}, {ty} {right})")),
            (2, lambda: self.value(f"select i1 {self.comparison(left)}, {ty} {self.near(left)}, {ty} {right}")),
            (1, lambda: self.by_table(left)),
            (1, lambda: self.by_wide_integers(left, right)),
            (1, lambda: self.by_vector(left, right)),
            (2, lambda: self.by_other_width(left, right)),
        ]
        return rng.choices([way for _, way in ways], [weight for weight, _ in ways])[0]()

    def near(self, value: str) -> str:
        return value if self.rng.random() < 0.6 else self.arithmetic("add", value, str(self.rng.choice([1, 1, 2, -1])))

    def comparison(self, left: str | None = None) -> str:
        left = self.near(left or self.load(self.rng.choice(VARIABLES)))
        return self.value(f"icmp {self.rng.choice([*ORDERS, 'eq'])} {self.ty} {left}, {self.near(self.operand())}")

    def branch(self, condition: str, if_false: str) -> None:
        """Goes on in a new block if the condition holds."""
        self.lines.append(f"br i1 {condition}, label %{(then := self.fresh())}, label %{if_false}\n{then}:")

    def check(self, subject: str | None = None) -> None:
        number, after, failure = self.checks % MOST_CHECKS, self.fresh(), self.fresh()
        self.checks += 1
        self.branch(self.value(f"icmp eq i32 %active, {number}"), after)
        condition = self.comparison(self.load(subject) if subject and self.rng.random() < 0.6 else None)
        if self.rng.random() < 0.15:
            condition = self.value(f"{self.rng.choice(['and', 'or'])} i1 {condition}, {self.comparison()}")
        self.lines.append(f"br i1 {condition}, label %{after}, label %{failure}")
        self.lines.append(f"{failure}:\ncall void @fail(i32 {self.checks})\nunreachable\n{after}:")

    def choice(self, depth: int) -> None:
        otherwise, after = self.fresh(), self.fresh()
        self.branch(self.comparison(), otherwise)
        self.statements(depth - 1)
        self.lines.append(f"br label %{after}\n{otherwise}:")
        self.statements(self.rng.randrange(depth))
        self.lines.append(f"br label %{after}\n{after}:")

    def step(self, variable: str) -> None:
        self.store(variable, self.arithmetic("add", self.load(variable), str(self.rng.choice([1, 1, 1, 2, 4, -1]))))

    def loop(self, depth: int) -> None:
        rng, top, after = self.rng, self.fresh(), self.fresh()
        counter, limit, second = rng.sample(VARIABLES, 3)
        predicate, tests_first = rng.choice(["ult", "ult", "ne", "ne", "slt", "ule", "ugt"]), rng.random() < 0.5

        def test() -> None:
            self.branch(self.value(f"icmp {predicate} {self.ty} {self.load(counter)}, {self.load(limit)}"), after)

        for variable in (counter, second):
            if rng.random() < 0.6:
                self.store(variable, rng.choice(["0", "0", self.operand()]))
        if rng.random() < 0.6:
            test()
        self.lines.append(f"br label %{top}\n{top}:\ncall void @tick()")
        if tests_first:
            test()
        self.check(rng.choice([counter, second]))
        self.statements(rng.randrange(depth))
        self.step(counter)
        if rng.random() < 0.5:
            self.step(second)
        if not tests_first:
            test()
        self.lines.append(f"br label %{top}\n{after}:")

    def walk(self) -> None:
        """A pointer goes over a slice, with a count beside it."""
        count, length = self.rng.sample(VARIABLES, 2)
        top, after = self.fresh(), self.fresh()
        offset = self.value(f"zext {self.ty} {self.load(length)} to i64")
        end = self.value(f"getelementptr inbounds i16, ptr %slice, i64 {offset}")
        self.store(count, self.rng.choice(["0", "0", "1"]))
        self.lines.append(f"store ptr %slice, ptr %cursor\nbr label %{top}\n{top}:")
        cursor = self.value("load ptr, ptr %cursor")
        self.branch(self.value(f"icmp {self.rng.choice(['ne', 'ult'])} ptr {cursor}, {end}"), after)
        self.check(count)
        self.lines.append(f"store ptr {self.value(f'getelementptr inbounds i8, ptr {cursor}, i64 2')}, ptr %cursor")
        self.step(count)
        self.lines.append(f"br label %{top}\n{after}:")

    def call(self) -> None:
        if self.helper:
            arguments = f"{self.ty} {self.expression()}, {self.ty} {self.operand()}, i32 %active, ptr %slice"
            self.store(self.rng.choice(VARIABLES), self.value(f"call {self.ty} @{self.helper}({arguments})"))

    def statements(self, depth: int) -> None:
        for _ in range(self.rng.randint(0, 1) if depth == 0 else self.rng.randint(2, 3)):
            kind = self.rng.choices(["assign", "guard", "call", "walk", "choice", "loop"], [6, 3, 1, 0.7, 2, 3])[0]
            variable = self.rng.choice(VARIABLES)
            if kind == "guard":
                self.branch(self.comparison(self.load(variable)), "exit")
            elif kind in ("call", "walk"):
                getattr(self, kind)()
            elif kind in ("choice", "loop") and depth > 0:
                getattr(self, kind)(depth)
            else:
                self.store(variable, self.expression())
            self.check(variable)

    def text(self) -> str:
        ty = self.ty
        self.lines += [f"%{variable} = alloca {ty}" for variable in VARIABLES] + ["%cursor = alloca ptr"]
        if self.helper:
            header = f"define i32 @{self.name}(i32 noundef %first, i32 noundef %second, i32 %active, ptr %slice)"
            starts = [self.value(f"trunc i32 {argument} to {ty}") for argument in ("%first", "%second")]
        else:
            header = f"define internal {ty} @{self.name}({ty} %first, {ty} %second, i32 %active, ptr %slice)"
            starts = ["%first", "%second"]
        for variable, start in zip(VARIABLES, [*starts, "0", self.rng.choice(starts)], strict=True):
            self.store(variable, start)
        self.statements(2 if self.helper else 1)
        self.lines.append("br label %exit\nexit:")
        result = self.value(f"xor {ty} {self.load('c')}, {self.load('a')}")
        self.lines.append(
            f"ret i32 {self.value(f'zext {ty} {result} to i32')}" if self.helper else f"ret {ty} {result}"
        )
        return "\n".join([header + " {", *self.lines, "}"])


def module(rng: random.Random, count: int) -> str:
    width, most = rng.choice([4, 4, 5]), rng.choice([3, 7, 12, 255])
    entries = ", ".join(f"i16 {rng.randint(0, most) + i // 8}" for i in range(TABLE_LENGTH))
    parts = [DECLARATIONS, f"@table = private constant [{TABLE_LENGTH} x i16] [{entries}]"]
    for i in range(count):
        parts += [Function(rng, f"g{i}", width, None).text(), Function(rng, f"f{i}", width, f"g{i}").text()]
    functions = ", ".join(f"ptr @f{i}" for i in range(count))
    parts.append(f"@functions = constant [{count + 1} x ptr] [{functions}, ptr null]\n@width = constant i32 {width}")
    return "\n".join(parts)
