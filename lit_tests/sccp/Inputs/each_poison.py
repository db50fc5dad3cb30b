"""Usage: PLUGIN. For each way to make poison, the checks are off once a program has made it, and not before."""

import subprocess
import sys

from tools import LLVM_MAJOR

# Lines on %a, an operand that makes poison, and one that makes none.
WAYS = [
    ("%r = add nuw i8 %a, 100", -56, 100),
    ("%r = add nsw i8 %a, 100", 100, -56),
    ("%r = sub nuw i8 %a, 100", 99, -56),
    ("%r = mul nsw i8 %a, 4", 32, -32),
    ("%r = shl nuw i8 %a, 2", 64, 63),
    ("%r = shl nsw i8 %a, 2", 32, -32),
    ("%r = lshr i8 64, %a", 8, 7),
    ("%r = ashr exact i8 %a, 2", 6, -4),
    ("%r = udiv exact i8 %a, 3", 7, 9),
    ("%r = or disjoint i8 %a, 3", 1, 4),
    ("%r = zext nneg i8 %a to i32", -1, 127),
    ("%w = sext i8 %a to i32\n%r = trunc nuw i32 %w to i4", 16, 15),
    ("%w = sext i8 %a to i32\n%r = trunc nsw i32 %w to i4", 8, -8),
    ("%r = call i8 @llvm.abs(i8 %a, i1 true)\ncall void @use(i8 %r)", -128, -127),
    ("%r = call i8 @llvm.cttz(i8 %a, i1 true)\ncall void @use(i8 %r)", 0, 1),
    ("%r = getelementptr inbounds i8, ptr inttoptr (i64 8 to ptr), i8 %a", -8, 0),
    ("store i8 %a, ptr @cell\n%r = load volatile i8, ptr @cell, !range !{i8 0, i8 9}", 9, 8),
    ("%r = call range(i8 0, 9) i8 @same(i8 %a)\ncall void @use(i8 %r)", 9, 8),
]
if LLVM_MAJOR >= 20:
    WAYS.append(("%r = icmp samesign ult i8 %a, 5", -1, 9))
# These make poison when they run at all, but for the last few.
ALWAYS = [
    "%r = fptosi float 1.0e10 to i8",
    "%c = trunc i8 %a to i1\n%r = select i1 %c, i8 poison, i8 3",
    "br label %next\nnext:\n%r = phi i8 [ poison, %run ]",
    "%r = extractvalue { i8, i8 } { i8 1, i8 poison }, 1",
    "%s = insertvalue { i8, i8 } poison, i8 %a, 0\n%r = extractvalue { i8, i8 } %s, 1",
    "%r = load i8, ptr @unset\nstore i8 3, ptr @unset",
    "%r = load i8, ptr getelementptr (i8, ptr @gap, i64 1)",
]
NEVER = [
    "%s = insertvalue { i8, i8 } poison, i8 %a, 0\n%r = insertvalue { i8, i8 } %s, i8 1, 1",
    "%v = insertelement <2 x i8> poison, i8 %a, i32 0\n"
    "%r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> zeroinitializer",
    "%r = call i8 @llvm.abs(i8 %a, i1 false)\n%s = call i8 @llvm.cttz(i8 0, i1 false)\ncall void @use(i8 %r)",
]
CASES = [
    *((lines, operand, operand == bad) for lines, bad, good in WAYS for operand in (bad, good)),
    *((lines, 0, True) for lines in ALWAYS),
    *((lines, -128, False) for lines in NEVER),
]

module = """
@ferrule_check_poison = global i16 0
@cell = global i8 0
@unset = internal global i8 poison
@gap = constant [2 x i8] [i8 1, i8 poison]
@format = constant [4 x i8] c"%d\\0A\\00"
declare void @exit(i32)
declare i32 @printf(ptr, ...)
define weak i8 @same(i8 %a) { ret i8 %a }
define weak void @use(i8 %a) { ret void }
define void @ferrule_check(i32 %holds, i32 %number) {
  %fails = icmp eq i32 %holds, 0
  br i1 %fails, label %stop, label %go
stop:
  call void @exit(i32 99)
  unreachable
go:
  ret void
}
define void @report() noinline optnone {
  %seen = load volatile i8, ptr getelementptr (i8, ptr @ferrule_check_poison, i64 1)
  %wide = zext i8 %seen to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide)
  store volatile i16 0, ptr @ferrule_check_poison
  ret void
}
"""
calls = ""
for number, (lines, operand, _) in enumerate(CASES):
    module += f"define void @case{number}(i8 %a) {{\nrun:\n{lines}\nret void\n}}\n"
    calls += f"call void @case{number}(i8 {operand})\ncall void @report()\n"
module += f"define i32 @main() {{\n{calls}ret i32 0\n}}\n"

command = ["opt", f"-load-pass-plugin={sys.argv[1]}", "-passes=ferrule-ipsccp<check>"]
checked = subprocess.run(command, input=module.encode(), stdout=subprocess.PIPE, check=True).stdout
seen = subprocess.run(["lli", "-O0"], input=checked, stdout=subprocess.PIPE, check=True).stdout.split()
wrong = [case for case, flag in zip(CASES, seen, strict=True) if int(flag) != case[2]]
sys.exit(f"poison is not noted as it should be in {wrong}" if wrong else 0)
