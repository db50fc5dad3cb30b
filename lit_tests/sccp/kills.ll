; The verifier wants `unreachable` where a kill jumps to. Before LLVM 22, only inline assembly may jump.
; REQUIRES: llvm-since-22
; RUN: %opt -passes='ferrule-ipsccp<check>' -disable-output %s
; RUN: %opt -passes=ferrule-ipsccp -S < %s > %t && %opt -passes=ferrule-ipsccp,ferrule-ipsccp -S < %s | diff %t -

define void @never(i1 %c) {
  br i1 false, label %dead, label %done
dead:
  callbr void @llvm.amdgcn.kill(i1 %c) to label %done [label %killed]
killed:
  unreachable
done:
  ret void
}

define void @always(i1 %c) {
  br i1 true, label %kill, label %back
kill:
  callbr void @llvm.amdgcn.kill(i1 %c) to label %kill [label %killed]
killed:
  unreachable
back:
  ret void
}
