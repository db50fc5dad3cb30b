"""Prints a `module` of conversions between integers and floats, or C that `checks` them against exact arithmetic."""

import math
import sys
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple


class Float(NamedTuple):
    name: str
    bits: int
    fraction_bits: int

    @property
    def bias(self) -> int:
        return (1 << self.bits - self.fraction_bits - 2) - 1

    @property
    def infinity(self) -> int:
        return 2 * self.bias + 1 << self.fraction_bits

    def nearby(self, number: int, mode: str) -> int:
        """The bits of the float that an integer rounds to."""
        if number == 0:
            return 0
        exponent = abs(number).bit_length() - 1
        scaled = Fraction(abs(number) << self.fraction_bits, 1 << exponent)
        is_outward = mode == ("RTN" if number < 0 else "RTP")
        digits = round(scaled) if mode == "RTE" else math.ceil(scaled) if is_outward else math.floor(scaled)
        largest = self.infinity if mode == "RTE" or is_outward else self.infinity - 1
        return min((exponent + self.bias - 1 << self.fraction_bits) + digits, largest) | (number < 0) << self.bits - 1

    def saturated(self, pattern: int, least: int, most: int) -> int:
        """The integer that the bits of a float are cut to."""
        is_negative, magnitude = divmod(pattern, 1 << self.bits - 1)
        if magnitude >= self.infinity:
            return 0 if magnitude > self.infinity else least if is_negative else most
        exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
        whole = (fraction | 1 << self.fraction_bits) << exponent >> self.bias + self.fraction_bits
        return max(least, min(-whole if is_negative else whole, most))


class Conversion(NamedTuple):
    op: str
    source: str
    result: str
    decoration: str
    cases: list[tuple[int, int]]
    result_bits: int


BFLOAT = Float("bfloat", 16, 7)
FLOATS = [Float("half", 16, 10), BFLOAT, Float("float", 32, 23), Float("double", 64, 52)]
WIDTHS = [32, 64, 96, 256]


def hard_integers(kind: Float, width: int) -> Iterator[int]:
    """Powers of two, and the ties above them, with their neighbours."""
    for exponent in (0, 15, 16, 24, 63, 64, 65, 127, 128, width - 2, width - 1, width):
        half_step = 1 << exponent >> kind.fraction_bits + 1
        for halves, offset, sign in product((0, 1, 3), (-1, 0, 1), (1, -1)):
            yield sign * ((1 << exponent) + halves * half_step + offset)


def conversions() -> Iterator[Conversion]:
    for kind, width, sign in product(FLOATS, WIDTHS, "SU"):
        least, most = (-1 << width - 1, (1 << width - 1) - 1) if sign == "S" else (0, (1 << width) - 1)
        numbers = sorted(set(hard_integers(kind, width)))
        for mode in ("RTE", "RTZ", "RTP", "RTN"):
            cases = [(number, kind.nearby(number, mode)) for number in numbers if least <= number <= most]
            yield Conversion(f"Convert{sign}ToF", f"i{width}", kind.name, f"FPRoundingMode {mode}", cases, kind.bits)
        one_half, nan = kind.bias - 1 << kind.fraction_bits, kind.infinity | 1 << kind.fraction_bits - 1
        patterns = {kind.nearby(number, "RTZ") for number in numbers}
        patterns |= {bits | minus << kind.bits - 1 for bits in (one_half, kind.infinity, nan) for minus in (0, 1)}
        cases = [(pattern, kind.saturated(pattern, least, most)) for pattern in sorted(patterns)]
        yield Conversion(f"ConvertFTo{sign}", kind.name, f"i{width}", "SaturatedConversion", cases, width)


def print_module() -> None:
    print("OpCapability Kernel\nOpMemoryModel Physical64 OpenCL")
    for at, conversion in enumerate(conversions()):
        print(f'OpDecorate %f{at} LinkageAttributes "f{at}" Export\nOpDecorate %new{at} {conversion.decoration}')
    # spirv-as does not know the encoding of a bfloat16.
    print("%void = OpTypeVoid\nOpNop\n!0x40016 %bfloat !16 !0")
    print(*(f"%{kind.name} = OpTypeFloat {kind.bits}" for kind in FLOATS if kind != BFLOAT), sep="\n")
    print(*(f"%i{width} = OpTypeInt {width} 0" for width in WIDTHS), sep="\n")
    for name in [kind.name for kind in FLOATS] + [f"i{width}" for width in WIDTHS]:
        print(f"%to_{name} = OpTypePointer CrossWorkgroup %{name}")
    for at, conversion in enumerate(conversions()):
        print(f"%type{at} = OpTypeFunction %void %to_{conversion.source} %to_{conversion.result}")
    for at, (op, source, result, *_) in enumerate(conversions()):
        print(f"%f{at} = OpFunction %void None %type{at}")
        print(f"%in{at} = OpFunctionParameter %to_{source}\n%out{at} = OpFunctionParameter %to_{result}")
        print(f"%entry{at} = OpLabel\n%old{at} = OpLoad %{source} %in{at}\n%new{at} = Op{op} %{result} %old{at}")
        print(f"OpStore %out{at} %new{at}\nOpReturn\nOpFunctionEnd")


def words(number: int) -> str:
    return "{" + ",".join(hex(number >> low & (1 << 64) - 1) for low in range(0, 256, 64)) + "}"


def print_checks() -> None:
    print('#include "expect.h"\n#include <string.h>\nint main(void) {\n  unsigned long found[4];')
    for at, conversion in enumerate(conversions()):
        table = ",".join(f"{{{words(given)},{words(wanted)}}}" for given, wanted in conversion.cases)
        print(f"  void f{at}(const void *, void *);\n  static const unsigned long cases{at}[][2][4] = {{{table}}};")
        print(f"  for (int i = 0; i < {len(conversion.cases)}; i++) // {' '.join(conversion[:4])}")
        size = conversion.result_bits // 8
        print(f"    f{at}(cases{at}[i][0], found), EXPECT(!memcmp(found, cases{at}[i][1], {size}));")
    print("}")


{"module": print_module, "checks": print_checks}[sys.argv[1]]()
