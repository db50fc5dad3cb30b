; An 8-bit counter grows by 3 and wraps around, after which it is no longer a multiple of 3.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK: call void @live

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 0, i32 4, i32 1515852451, i32 237, i32 -2147483595, i32 305419827]
@calls = global i32 0

define void @live() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %body ]
  %tick = phi i8 [ 0, %entry ], [ %tick.next, %body ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %tick.next = add i8 %tick, 3
  %i.next = add i32 %i, 1
  br label %head
exit:
  %phase = urem i8 %tick, 3
  %off = icmp ne i8 %phase, 0
  br i1 %off, label %report, label %out
report:
  call void @live()
  br label %out
out:
  %wide = zext i8 %tick to i32
  %sum = add i32 %wide, %x
  ret i32 %sum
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
  %count.ok = icmp eq i32 %count, 2
  %status = select i1 %count.ok, i32 0, i32 2
  ret i32 %status
wrong:
  ret i32 1
}
