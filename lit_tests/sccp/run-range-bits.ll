; A multiple of 16 that is below 4096 is at most 4080, so a 16-byte record placed there always fits.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK-NOT: call void @dead

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 4096, i32 4080, i32 -1, i32 16, i32 4096, i32 -1]
@calls = global i32 0

define void @dead() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %by.index = trunc i32 %n to i1
  br i1 %by.index, label %scale, label %round
scale:
  %scaled = shl i32 %x, 4
  br label %place
round:
  %rounded = and i32 %x, 4080
  br label %place
place:
  %start = phi i32 [ %scaled, %scale ], [ %rounded, %round ]
  %in.page = icmp ult i32 %start, 4096
  br i1 %in.page, label %check, label %reject
check:
  %end = add i32 %start, 16
  %bad = icmp ugt i32 %end, 4096
  br i1 %bad, label %report, label %out
report:
  call void @dead()
  br label %out
out:
  %room = sub i32 4096, %start
  ret i32 %room
reject:
  ret i32 -1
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
