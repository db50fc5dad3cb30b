; A remark says that relations decided a check, the checking mode asserts the answer, and `tidy` takes out what is left.
; RUN: %opt -passes=ferrule-sccp -pass-remarks=ferrule -S %s 2>&1 | FileCheck %s --check-prefixes=REMARK,UNTIDY
; RUN: %opt -passes='ferrule-ipsccp<tidy>' -S %s | FileCheck %s --check-prefix=TIDY
; RUN: %opt -passes='ferrule-sccp<check>' -S %s | FileCheck %s --check-prefix=ASSERTS

; REMARK: removed a branch to 'failed' that is never taken: earlier conditions, and the way the two values are computed
; UNTIDY: %half = lshr
; TIDY-LABEL: @checked(
; TIDY-NOT: lshr
; ASSERTS: %ok = icmp
; ASSERTS-NEXT: and i1 %ok, true
define void @checked(i64 %i, i64 %n) {
entry:
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %out
then:
  %half = lshr i64 %i, 1
  %ok = icmp ult i64 %half, %n
  br i1 %ok, label %out, label %failed
failed:
  call void @llvm.trap()
  unreachable
out:
  ret void
}

; A branch that leads to no failure is not worth the search. Nor is its function tidied.
; TIDY-LABEL: @unchecked(
; TIDY: %unused = add
; TIDY: br i1 %ok
define void @unchecked(i64 %i, i64 %n) {
entry:
  %unused = add i64 %i, %n
  br i1 true, label %start, label %out
start:
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %then, label %out
then:
  %half = lshr i64 %i, 1
  %ok = icmp ult i64 %half, %n
  br i1 %ok, label %out, label %other
other:
  call void @llvm.debugtrap()
  ret void
out:
  ret void
}
