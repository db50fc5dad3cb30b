"""The IR instructions whose result depends on nothing but their operands."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gpu_arithmetic import OPERATIONS, compare, float_order, from_float, ones, signed, to_unsigned
from gpu_decoder import VECTOR, Decoder, Instruction, Type
from llvm_api import LLVM

FIRST_INTEGER_PREDICATE = 32
INTEGER_PREDICATES = "eq ne ugt uge ult ule sgt sge slt sle".split()
# A float predicate has one bit for each of these.
FLOAT_ORDERS = ["eq", "gt", "lt", "unordered"]


def lanewise(operation: Callable[..., int], result: Type, given: list[Any]) -> Any:
    """Applies a scalar operation to scalars or to each lane. A scalar among vectors stands for all lanes."""
    mask = ones(result.bits)
    if result.kind != VECTOR:
        return operation(*given) & mask
    vectors = [value if isinstance(value, list) else [value] * len(result.parts) for value in given]
    return [operation(*lanes) & mask for lanes in zip(*vectors, strict=True)]


def part_of(aggregate: Any, path: list[int]) -> Any:
    return part_of(aggregate[path[0]], path[1:]) if path else aggregate


def replaced(aggregate: Any, path: list[int], part: Any) -> Any:
    return [replaced(old, path[1:], part) if i == path[0] else old for i, old in enumerate(aggregate)] if path else part


def element_address(steps: list[tuple[int, int]], index_types: list[Type], base: int, *indices: int) -> int:
    for (unit, fixed), ty, index in zip(steps, index_types, indices, strict=True):
        base += unit * signed(ty.bits, index) + fixed
    return base


def scalar_operation(inst: Instruction, decoder: Decoder) -> Callable[..., int]:
    bits = inst.operand_types[0].bits
    match inst.opcode:
        case "trunc" | "zext" | "ptrtoint" | "inttoptr":
            return int
        case "sext":
            return partial(signed, bits)
        case "uitofp":
            return partial(from_float, inst.type.bits)
        case "fptoui":
            return partial(to_unsigned, bits)
        case "gep":
            return partial(element_address, decoder.index_steps(inst), inst.operand_types[1:])
        case "icmp":
            predicate = INTEGER_PREDICATES[LLVM.GetICmpPredicate(inst.handle) - FIRST_INTEGER_PREDICATE]
            return partial(compare, predicate[-2:], predicate.startswith("s"), bits)
        case "fcmp":
            accepted: int = LLVM.GetFCmpPredicate(inst.handle)
            return lambda a, b: accepted >> FLOAT_ORDERS.index(float_order(bits, a, b)) & 1
        case "select":
            return lambda condition, if_true, if_false: if_true if condition else if_false
    return partial(OPERATIONS[inst.opcode], bits)


def evaluator(decoder: Decoder, inst: Instruction) -> Callable[[list[Any]], Any]:
    """A function from the instruction's operands to its result. Where that is poison, any value will do."""
    match inst.opcode:
        case "freeze":
            return lambda given: given[0]
        case "bitcast":
            return lambda given: inst.type.unpack(inst.operand_types[0].pack(given[0]))
        case "select" if inst.operand_types[0].is_scalar:
            return lambda given: given[1] if given[0] else given[2]
        case "extractelement":
            return lambda given: given[0][given[1] % len(given[0])]
        case "insertelement":
            return lambda given: replaced(given[0], [given[2]], given[1])
        case "shufflevector":
            chosen = [LLVM.GetMaskValue(inst.handle, i) for i in range(LLVM.GetNumMaskElements(inst.handle))]
            return lambda given: list(map((given[0] + given[1]).__getitem__, chosen))
        case "extractvalue" | "insertvalue":
            path = LLVM.GetIndices(inst.handle)[: LLVM.GetNumIndices(inst.handle)]
            return lambda given: replaced(given[0], path, given[1]) if given[1:] else part_of(given[0], path)
    return partial(lanewise, scalar_operation(inst, decoder), inst.type)
