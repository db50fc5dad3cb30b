; An offset starts at 2 and grows by 6 or 9 without wrapping, so it is always 2 modulo 3.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK-NOT: call void @dead

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 2, i32 2, i32 38, i32 254, i32 704, i32 14]
@calls = global i32 0

define void @dead() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  br label %head
head:
  %offset = phi i32 [ 2, %entry ], [ %offset.next, %body ]
  %kinds = phi i32 [ %x, %entry ], [ %kinds.next, %body ]
  %more = icmp ult i32 %offset, %n
  br i1 %more, label %body, label %exit
body:
  %long = trunc i32 %kinds to i1
  %size = select i1 %long, i32 9, i32 6
  %offset.next = add nuw i32 %offset, %size
  %kinds.next = lshr i32 %kinds, 1
  br label %head
exit:
  %channel = urem i32 %offset, 3
  %bad = icmp ne i32 %channel, 2
  br i1 %bad, label %report, label %out
report:
  call void @dead()
  br label %out
out:
  ret i32 %offset
}

define i32 @main() {
entry:
  br label %next
next:
  %k = phi i64 [ 0, %entry ], [ %k.next, %passed ]
  %x.addr = getelementptr [2 x i32], ptr @inputs, i64 %k, i64 0
  %n.addr = getelementptr [2 x i32], ptr @inputs, i64 %k, i64 1
  %x = load volatile i32, ptr %x.addr
  %n = load volatile i32, ptr %n.addr
  %got = call i32 @test(i32 %x, i32 %n)
  %want.addr = getelementptr i32, ptr @results, i64 %k
  %want = load i32, ptr %want.addr
  %same = icmp eq i32 %got, %want
  br i1 %same, label %passed, label %wrong
passed:
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, 6
  br i1 %more, label %next, label %done
done:
  %count = load volatile i32, ptr @calls
  %count.ok = icmp eq i32 %count, 0
  %status = select i1 %count.ok, i32 0, i32 2
  ret i32 %status
wrong:
  ret i32 1
}
