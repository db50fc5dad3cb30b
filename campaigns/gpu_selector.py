"""Runs AMDGPU IR as the instruction selector is given it, in one lane of one wave.

Usage: llc -stop-after=amdgpu-isel MODULE -o - | gpu_selector.py - prints a checksum for each kernel. The IR at the head
of that MIR has been through all of the code generator's IR passes: LDS is laid out, arguments are loaded from their
segment, and control flow is structured. This adds what the selector itself decides, which IR does not say.
"""

import struct
import textwrap
from typing import Any

from gpu_arithmetic import ones, signed
from gpu_decoder import Instruction
from gpu_launch import DYNAMIC_BYTES, print_outcomes
from gpu_machine import SPACE_TESTS, Frame, Machine
from gpu_machine import outcomes as ir_outcomes
from gpu_memory import BASES, CONSTANT, FLAT, SHARED, STACK, WINDOW, Trap, aligned
from llvm_api import LLVM, attached_number, function_attribute, module_flag, name_of, passed_type

NO_WINDOW = 0xBAD * WINDOW
# The dispatch packet, as far as the workgroup's three sizes.
DISPATCH_PACKET = struct.pack("<6H", 0, 0, 1, 1, 1, 0)
# Hidden arguments follow a kernel's own, and a load of the last one may be widened into them.
HIDDEN_ARGUMENT_BYTES = 256
MOST_DYNAMIC_ALIGNMENT = 64


def static_lds_bytes(function: int) -> int:
    """Only kernels have any."""
    return int((function_attribute(function, "amdgpu-lds-size") or "0").split(",")[0])


def is_passed(hidden_input: str, frame: Frame) -> bool:
    """A hidden input arrives only if no function on the way from the kernel says that it needs none."""
    return all(function_attribute(function, f"amdgpu-no-{hidden_input}") is None for function in frame.callers)


class SelectedMachine(Machine):
    argument_segment: int

    def constant_copy(self, data: bytes) -> int:
        address = self.memory.allocate(CONSTANT, len(data), 64)
        self.memory.initialise(address, CONSTANT, data)
        return address

    def enter(self, function: int, arguments: list[Any], callers: tuple[int, ...]) -> Frame:
        if not callers:
            segment = b""
            for position, argument in enumerate(arguments):
                ty, is_inline = self.argument_type(function, position), passed_type(function, position, "byref")
                data = self.memory.read(argument, CONSTANT, ty.size) if is_inline else ty.to_bytes(argument)
                segment = segment.ljust(aligned(len(segment), min(ty.stride, 8)), b"\0") + data
            self.argument_segment = self.constant_copy(segment + bytes(HIDDEN_ARGUMENT_BYTES))
            self.memory.allocate(SHARED, aligned(static_lds_bytes(function), MOST_DYNAMIC_ALIGNMENT) + DYNAMIC_BYTES, 1)
        return super().enter(function, arguments, callers)

    def address_of(self, variable: int, frame: Frame) -> int:
        if self.decoder.type_of(variable).space != SHARED:
            return super().address_of(variable, frame)
        if (address := attached_number(variable, "absolute_symbol")) is not None:
            return address
        if self.decoder.type(LLVM.GlobalGetValueType(variable)).stride == 0:
            # Dynamic LDS follows the static LDS of the function that names it, even if that is no kernel.
            return aligned(static_lds_bytes(frame.callers[-1]), self.alignment_of(variable))
        if len(frame.callers) > 1:
            raise Trap(f"{name_of(variable)} has no address outside a kernel")
        return super().address_of(variable, frame)

    def knows_windows(self, frame: Frame) -> bool:
        """Before gfx9 no register says where the windows are. The code object's version decides what does."""
        if not (function_attribute(frame.callers[-1], "target-cpu") or "").startswith(("gfx7", "gfx8")):
            return True
        is_in_queue = module_flag(self.module, "amdhsa_code_object_version") == 400
        return is_passed("queue-ptr" if is_in_queue else "implicitarg-ptr", frame)

    def widen(self, space: int, frame: Frame, offset: int) -> int:
        return (BASES[space] if self.knows_windows(frame) else NO_WINDOW) + offset

    def cast(self, source: int, target: int, frame: Frame, address: int) -> int:
        """A cast may have been hoisted above its test by now, so only an access through a wrong one traps."""
        result = self.memory.cast(address, source, target)
        return self.widen(source, frame, address) if source in (SHARED, STACK) and result else result

    def intrinsic(self, name: str, call: Instruction, given: list[Any], frame: Frame) -> Any:
        if name in SPACE_TESTS and not self.knows_windows(frame):
            raise Trap(f"llvm.{name} in a function that is not told where the windows are")
        match name.removeprefix("amdgcn."):
            case "addrspacecast.nonnull":
                # This is also what becomes of a cast of a `nonnull` argument.
                source = call.operand_types[0].space
                return given[0] % WINDOW if source == FLAT else self.widen(source, frame, given[0])
            case "kernarg.segment.ptr":
                return self.argument_segment
            case "dispatch.ptr":
                return self.constant_copy(DISPATCH_PACKET)
            case "lds.kernel.id":
                number = attached_number(frame.callers[0], "llvm.amdgcn.lds.kernel.id")
                if number is None or not is_passed("lds-kernel-id", frame):
                    raise Trap("the kernel's number is not passed")
                return number
            case "workitem.id.y" | "workitem.id.z":
                return 0
            case "mul.u24":
                return (given[0] & ones(24)) * (given[1] & ones(24)) & ones(call.type.bits)
            case "mul.i24":
                return signed(24, given[0] & ones(24)) * signed(24, given[1] & ones(24)) & ones(call.type.bits)
            # With one lane, a mask of lanes is a truth value.
            case "if" | "else":
                return [given[0], 1 - given[0]]
            case "if.break":
                return given[0] | given[1]
            case "end.cf":
                return None
            case "loop" | "ballot" | "readfirstlane" | "readlane" | "writelane":
                return given[0]
            case "mbcnt.lo" | "mbcnt.hi":
                return given[1]
        return super().intrinsic(name, call, given, frame)


def outcomes(mir: bytes) -> dict[str, str]:
    module = mir.decode().partition("--- |\n")[2].partition("\n...\n")[0]
    return ir_outcomes(textwrap.dedent(module).encode(), machine_type=SelectedMachine)


if __name__ == "__main__":
    print_outcomes(outcomes)
