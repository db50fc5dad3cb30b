"""Writes the text of one LLVM function. Variables are allocas, so `mem2reg` must run on it."""

from itertools import count


class Builder:
    def __init__(self) -> None:
        self.allocas: list[str] = []
        self.lines: list[str] = []
        self.types: dict[str, str] = {}
        self.numbers = count()

    def do(self, instruction: str) -> None:
        self.lines.append(f"  {instruction}")

    def value(self, instruction: str) -> str:
        name = f"%v{next(self.numbers)}"
        self.do(f"{name} = {instruction}")
        return name

    def resize(self, value: str, old_bits: int, new_bits: int, lanes: int | None = None) -> str:
        if old_bits == new_bits:
            return value
        old, new = (f"<{lanes} x i{bits}>" if lanes else f"i{bits}" for bits in (old_bits, new_bits))
        return self.value(f"{'zext' if old_bits < new_bits else 'trunc'} {old} {value} to {new}")

    def splat(self, value: str, bits: int, lanes: int) -> str:
        vector = f"<{lanes} x i{bits}>"
        first = self.value(f"insertelement {vector} poison, i{bits} {value}, i32 0")
        return self.value(f"shufflevector {vector} {first}, {vector} poison, <{lanes} x i32> zeroinitializer")

    def declare(self, variable: str, its_type: str, initial: str) -> None:
        self.types[variable] = its_type
        self.allocas.append(f"  %{variable} = alloca {its_type}")
        self.write(variable, initial)

    def read(self, variable: str) -> str:
        return self.value(f"load {self.types[variable]}, ptr %{variable}")

    def write(self, variable: str, value: str) -> None:
        self.do(f"store {self.types[variable]} {value}, ptr %{variable}")

    def labels(self, *roles: str) -> list[str]:
        number = next(self.numbers)
        return [f"{role}{number}" for role in roles]

    def start(self, label: str) -> None:
        """The block before falls through, unless it has ended."""
        if not self.lines[-1].startswith("  br "):
            self.jump(label)
        self.lines.append(f"{label}:")

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def branch(self, condition: str, if_true: str, if_false: str) -> None:
        self.do(f"br i1 {condition}, label %{if_true}, label %{if_false}")

    def body(self) -> str:
        return "\n".join(["entry:", *self.allocas, *self.lines])
