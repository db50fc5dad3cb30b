"""Random GPU kernels that hand their stack objects to chains of helpers, for ferrule-sroa.

Each kernel has only a few kinds of obstacle, so that much is rewritten and the rest nearly is. Every byte keeps to what
its layout says, so the kernels are free of undefined behaviour. No address reaches the output.
"""

import random
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import combinations

from gpu_body import Family, Target
from gpu_generator import flat, kernel_text
from gpu_layouts import FLAG, I8, I16, I32, I64, LINK, NUMBER, POINTEE, Layout, random_layouts, scalar, struct
from gpu_memory import aligned
from gpu_object_steps import OBSTACLES, PLAIN, transfer, use_field
from gpu_objects import Scope, View

LINKAGES = ("internal", "internal", "internal", "linkonce_odr", "linkonce_odr", "", "hidden")
FLOAT = scalar("float", NUMBER * 4)
RESULTS = [None, None, None, FLAG, I8, I32, I64, FLOAT, struct([I8, FLOAT]), struct([I64, FLAG, I16])]
# What AMDGPU passes or returns in registers.
REGISTER_BYTES = 128
MOST_DEPTH, MOST_HELPERS = 3, 5
# A helper that makes more calls than this, with those of its callees, gets no further caller.
MOST_CALLS = 8


class Passing(Enum):
    FLAT = auto()
    ON_STACK = auto()
    """In the stack's own address space, where the target has one."""
    BY_VALUE = auto()


@dataclass(frozen=True)
class Parameter:
    layout: Layout
    alignment: int
    passing: Passing

    def declaration(self, scope: Scope) -> str:
        ty = "ptr" if self.passing is Passing.FLAT else scope.stack_pointer
        return f"{ty} byval({self.layout.ty}) align {self.alignment}" if self.passing is Passing.BY_VALUE else ty

    def argument(self, scope: Scope, view: View) -> str:
        address = scope.address(view)
        if self.passing is not Passing.FLAT and scope.target.is_amdgpu:
            address = scope.let(f"addrspacecast ptr {address} to ptr addrspace(5)")
        return f"{self.declaration(scope)} {address}"

    def receive(self, scope: Scope, name: str, is_alone: bool) -> View:
        is_flat = self.passing is Passing.FLAT
        region = name if is_alone or self.passing is Passing.BY_VALUE else "arguments"
        return View(name if is_flat else scope.flattened(name), self.layout, self.alignment, region, not is_flat)


@dataclass
class Helper:
    """After its pointers it takes whether to call itself, and the sum."""

    symbol: str
    parameters: list[Parameter]
    result: Layout | None
    result_attribute: str
    needs_arguments_apart: bool
    calls: int = 1

    @property
    def result_text(self) -> str:
        return f"{self.result_attribute} {self.result.ty}" if self.result else "void"


def are_apart(parameters: list[Parameter], views: list[View]) -> bool:
    shared = [view for one, view in zip(parameters, views, strict=True) if one.passing is not Passing.BY_VALUE]
    return all(one.is_apart_from(other) for one, other in combinations(shared, 2))


def give_result(scope: Scope, result: Layout | None) -> None:
    if result is None:
        return scope.emit("ret void")
    value = "poison" if result.parts else scope.new_value(result)
    for index, (field, _) in enumerate(result.parts):
        value = scope.let(f"insertvalue {result.ty} {value}, {field.ty} {scope.new_value(field)}, {index}")
    scope.emit(f"ret {result.ty} {value}")


def call(scope: Scope, helper: Helper, views: list[View], may_recurse: bool) -> None:
    pointers = [parameter.argument(scope, view) for parameter, view in zip(helper.parameters, views, strict=True)]
    value = scope.call(helper.result_text, helper.symbol, *pointers, f"i1 {int(may_recurse)}")
    if helper.result and not helper.result.parts:
        scope.observe(value, helper.result)
    elif helper.result:
        for index, (field, _) in enumerate(helper.result.parts):
            scope.observe(scope.let(f"extractvalue {helper.result.ty} {value}, {index}"), field)


class Writer:
    """Writes one kernel. A helper is written where it is first called, to suit the views that are there."""

    def __init__(self, family: Family) -> None:
        self.family, self.rng = family, family.rng
        self.layouts = random_layouts(self.rng)
        self.obstacles = self.rng.sample(OBSTACLES, self.rng.choice([0, 1, 1, 2, 3]))
        self.helpers: list[Helper] = []
        # Those that are being written, from the outermost.
        self.open: list[Helper] = []

    def steps(self, scope: Scope, count: int) -> None:
        for _ in range(count):
            if scope.chance(0.2 if self.open else 0.5):
                self.call_some_helper(scope)
            elif scope.chance(0.12):
                self.rng.choice([self.branch, self.repeat, self.use_local, self.use_local, self.ask_for_value])(scope)
            else:
                self.rng.choice(self.obstacles if self.obstacles and scope.chance(0.25) else PLAIN)(scope)

    def branch(self, scope: Scope) -> None:
        with scope.only_if(scope.flag()), scope.inner_views():
            self.steps(scope, 2)

    def repeat(self, scope: Scope) -> None:
        with scope.counting(self.rng.randint(2, 3)):
            self.steps(scope, 2)

    def small_helper(self, callee: Scope, result: str, parameter: str) -> str:
        header = (
            f"define {self.family.linkage()} {result} SYMBOL({parameter}, i32 %n) {'noinline' * callee.chance(0.8)}"
        )
        return self.family.define_another("part", callee.text(header))

    def initialise(self, scope: Scope, view: View) -> None:
        """In place, by a copy, or through an out-parameter."""
        sources = scope.places_for(view.layout, view.layout.alignment)
        if sources and scope.chance(0.3):
            return transfer(scope, "memcpy", view, self.rng.choice(sources))
        if scope.chance(0.6):
            return scope.write(view)
        is_result = view.is_on_stack and scope.chance(0.5)
        parameter = Parameter(view.layout, view.layout.alignment, Passing.ON_STACK if is_result else Passing.FLAT)
        callee, attribute = Scope(self.family), f"sret({view.layout.ty})" * is_result
        callee.write(parameter.receive(callee, "%p", is_alone=True))
        callee.emit("ret void")
        symbol = self.small_helper(callee, "void", f"{parameter.declaration(callee)} {attribute} %p")
        ty, _, address = parameter.argument(scope, view).rpartition(" ")
        scope.call("void", symbol, f"{ty} {attribute} {address}")

    def ask_for_value(self, scope: Scope) -> None:
        """The callee says whether it has filled an out-parameter, and only then is that read."""
        layout, callee = self.rng.choice([I32, I64, self.layouts[0]]), Scope(self.family)
        answer = callee.flag()
        with callee.only_if(answer):
            callee.write(View("%p", layout, layout.alignment))
        callee.emit(f"ret i1 {answer}")
        view = scope.new_object(layout)
        with scope.only_if(scope.call("i1", self.small_helper(callee, "i1", "ptr %p"), f"ptr {view.base}")):
            scope.read(view)

    def use_local(self, scope: Scope) -> None:
        view, is_marked = scope.new_object(self.rng.choice(self.layouts[:2])), scope.chance(0.7)
        if is_marked:
            scope.mark("start", view)
        self.initialise(scope, view)
        with scope.inner_views():
            scope.views += [view] * 3
            self.steps(scope, 2)
        scope.read(view)
        if is_marked and scope.chance(0.3):
            self.pass_alive_and_dead(scope, view)
        elif is_marked:
            scope.mark("end", view)

    def pass_alive_and_dead(self, scope: Scope, view: View) -> None:
        """The callee leaves the dead object alone, but the compiler cannot tell."""
        callee = Scope(self.family)
        with callee.only_if(callee.let("icmp ne i32 %is_alive, 0")):
            callee.use(View("%p", view.layout, view.layout.alignment))
        callee.emit(f"ret i32 {callee.sum}")
        symbol = self.small_helper(callee, "i32", "ptr %p, i32 %is_alive")
        scope.mix(scope.call("i32", symbol, f"ptr {view.base}", "i32 1"))
        scope.read(view)
        scope.mark("end", view)
        scope.mix(scope.call("i32", symbol, f"ptr {view.base}", f"i32 {scope.hidden_zero()}"))

    def parameter_for(self, scope: Scope, view: View) -> Parameter:
        alignment = min(view.alignment, view.layout.alignment)
        may_be_copied = (view.is_on_stack or not scope.target.is_amdgpu) and alignment == view.layout.alignment
        ways = [Passing.FLAT] * 6 + [Passing.ON_STACK] * 2 * view.is_on_stack + [Passing.BY_VALUE] * may_be_copied
        return Parameter(view.layout, alignment, self.rng.choice(ways))

    def arguments_for(self, scope: Scope, helper: Helper) -> list[View] | None:
        views = []
        for parameter in helper.parameters:
            places = scope.places_for(parameter.layout, parameter.alignment)
            if parameter.passing is not Passing.FLAT:
                places = [place for place in places if place.is_on_stack]
            if not places:
                return None
            views.append(self.rng.choice(places))
        return views if are_apart(helper.parameters, views) or not helper.needs_arguments_apart else None

    def call_some_helper(self, scope: Scope) -> None:
        may_add = len(self.open) < MOST_DEPTH and len(self.open) + len(self.helpers) < MOST_HELPERS
        fitting = [(one, self.arguments_for(scope, one)) for one in self.helpers if one.calls <= MOST_CALLS]
        choices = [(helper, views) for helper, views in fitting if views]
        if choices and (not may_add or scope.chance(0.5)):
            helper, views = self.rng.choice(choices)
        elif may_add:
            parts = [scope.some_part() for _ in range(self.rng.choice([0, 0, 1, 1, 2]))]
            views = [view for view in (scope.some_part(), *parts) if view.layout.scalars()] or [scope.view()]
            helper = self.new_helper([self.parameter_for(scope, view) for view in views], views)
        else:
            return use_field(scope)
        if self.open:
            self.open[-1].calls += helper.calls
        call(scope, helper, views, may_recurse=True)

    def new_helper(self, parameters: list[Parameter], first_arguments: list[View]) -> Helper:
        scope, result = Scope(self.family), self.rng.choice(RESULTS)
        attribute = self.rng.choice(["", "noundef", "zeroext" if result in (FLAG, I8) else ""])
        is_apart = are_apart(parameters, first_arguments) and scope.chance(0.5)
        symbol = f"@{self.family.name}_f{len(self.open) + len(self.helpers)}"
        helper = Helper(symbol, parameters, result, attribute, is_apart)
        given = [parameter.receive(scope, f"%p{i}", is_apart) for i, parameter in enumerate(parameters)]
        scope.views += given

        self.open.append(helper)
        self.steps(scope, self.rng.randint(1, 4))
        if scope.chance(0.2):
            scope.emit(f"br i1 {scope.flag()}, label %early, label %late\nearly:")
            give_result(scope, result)
            scope.start("late")
        for view in given:
            if view.layout.size > REGISTER_BYTES:
                # One access of each word would not pay for passing it on the stack.
                with scope.counting(3):
                    scope.read(view)
                    scope.write(view)
        if scope.chance(0.07):
            with scope.only_if("%may_recurse"):
                call(scope, helper, given, may_recurse=False)
            helper.calls *= 2
        use_field(scope)
        give_result(scope, result)
        self.helpers.append(self.open.pop())

        pointers = [f"{one.declaration(scope)} {self.promises(helper, one)} %p{i}" for i, one in enumerate(parameters)]
        signature = f"{helper.result_text} {symbol}({', '.join(pointers)}, i1 %may_recurse, i32 %n)"
        header = f"define {self.family.linkage()} {signature} {'noinline' * scope.chance(0.8)}"
        self.family.define(symbol, scope.text(header))
        return helper

    def promises(self, helper: Helper, parameter: Parameter) -> str:
        """A link could lead to the same bytes as the parameter."""
        has_links = any(LINK in layout.contents for layout in self.layouts)
        true = ["noundef", f"dereferenceable({parameter.layout.size})"]
        true += ["noalias"] * (helper.needs_arguments_apart and not has_links)
        return " ".join(promise for promise in true if self.rng.random() < 0.4)

    def variable(self, layout: Layout) -> View:
        space, initial = self.rng.choice([(1, "zeroinitializer"), (3, "poison")])
        # llc may widen a load as far as its alignment allows, which the machines take for an overrun.
        text = f"SYMBOL = internal addrspace({space}) global [{aligned(layout.size, 16)} x i8] {initial}, align 16"
        symbol = self.family.define_another("object", text)
        return View(flat(symbol, space), layout, 16, region=symbol)

    def kernel(self) -> str:
        scope = Scope(self.family)
        layouts = [self.layouts[-1], *self.rng.choices(self.layouts[:2], k=self.rng.randint(0, 2))]
        if any(LINK in layout.contents for layout in layouts):
            layouts.insert(0, POINTEE)
        objects = [scope.new_object(layout) for layout in layouts]
        if scope.chance(0.3):
            objects.append(self.variable(layouts[-1]))
        for view in objects:
            self.initialise(scope, view)
            scope.views.append(replace(view, is_lasting=True))
        self.call_some_helper(scope)
        self.steps(scope, self.rng.randint(2, 6))
        # What is left unread can be dropped from the helpers' results.
        for view in objects:
            for field in view.layout.parts:
                if scope.chance(0.85):
                    scope.read(view.part(*field))
        out = f"ptr{' addrspace(1)' * scope.target.is_amdgpu} %out"
        scope.emit(f"store i32 {scope.sum}, {out}\nret void")
        return kernel_text(scope, f"{out}, i32 %n")


def object_family_text(rng: random.Random, target: Target, name: str) -> str:
    family = Family(rng, target, name, reach=POINTEE.size, homes=[], linkages=LINKAGES)
    kernel = Writer(family).kernel()
    return "\n".join([*family.definitions.values(), kernel])
