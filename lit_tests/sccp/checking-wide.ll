; LLVM's simplifier decides %z from a flag on a wide integer, whose breach the checking mode does not watch for.
; RUN: %opt --passes 'ferrule-ipsccp<check>' %s | lli
declare void @exit(i32)
define void @ferrule_check(i32 %h, i32 %n) {
  %c = icmp eq i32 %h, 0
  br i1 %c, label %bad, label %ok
bad:
  call void @exit(i32 1)
  unreachable
ok:
  ret void
}
define i32 @f(i128 %x, i1 %use) noinline {
  %y = add nuw i128 %x, 1
  %z = icmp eq i128 %y, 0
  %w = zext i1 %z to i32
  %r = select i1 %use, i32 %w, i32 0
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @f(i128 -1, i1 false)
  ret i32 %r
}
