; A bump pointer starts at a 64-aligned arena and advances by 16 or 48, so it is always 16-aligned.
; RUN: lli %s
; RUN: %opt -passes=ferrule-ipsccp -S %s -o %t && FileCheck %s < %t && lli %t
; CHECK-NOT: call void @dead

@inputs = global [6 x [2 x i32]] [[2 x i32] [i32 0, i32 0], [2 x i32] [i32 1, i32 1], [2 x i32] [i32 1515852340, i32 37], [2 x i32] [i32 -1, i32 250], [2 x i32] [i32 -2147483647, i32 700], [2 x i32] [i32 305419800, i32 9]]
@results = constant [6 x i32] [i32 16, i32 64, i32 192, i32 528, i32 240, i32 256]
@calls = global i32 0

define void @dead() noinline {
  %old = load volatile i32, ptr @calls
  %new = add i32 %old, 1
  store volatile i32 %new, ptr @calls
  ret void
}

@arena = global [1024 x i8] zeroinitializer, align 64

define i32 @test(i32 noundef %x, i32 noundef %n) noinline {
entry:
  %last = and i32 %n, 15
  br label %allocate
allocate:
  %i = phi i32 [ 0, %entry ], [ %i.next, %bump ]
  %top = phi ptr [ @arena, %entry ], [ %top.next, %bump ]
  %address = ptrtoint ptr %top to i64
  %slack = and i64 %address, 15
  %bad = icmp ne i64 %slack, 0
  br i1 %bad, label %report, label %bump
report:
  call void @dead()
  br label %bump
bump:
  store i32 %i, ptr %top
  %shifted = lshr i32 %x, %i
  %big = trunc i32 %shifted to i1
  %size = select i1 %big, i64 48, i64 16
  %top.next = getelementptr i8, ptr %top, i64 %size
  %i.next = add i32 %i, 1
  %full = icmp eq i32 %i, %last
  br i1 %full, label %out, label %allocate
out:
  %end = ptrtoint ptr %top.next to i64
  %begin = ptrtoint ptr @arena to i64
  %used = sub i64 %end, %begin
  %result = trunc i64 %used to i32
  ret i32 %result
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
