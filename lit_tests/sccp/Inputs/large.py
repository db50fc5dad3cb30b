"""Prints a module that is too long to write out. The arguments are its name and its size."""

import sys

name, size = sys.argv[1], int(sys.argv[2])
if name == "shift-register":
    print("define i32 @f(i32 %x, i1 %c) {\nentry:\n%low = and i32 %x, 3\nbr label %loop\nloop:")
    print("%same = phi i32 [5, %entry], [%same, %loop]\n%r0 = phi i32 [0, %entry], [1, %loop]")
    for i in range(size):
        print(f"%r{i + 1} = phi i32 [0, %entry], [%b{i}, %loop]")
    print("%sum0 = add i32 %same, 0")
    for i in range(size):
        print(f"%b{i} = and i32 %r{i}, 1\n%sum{i + 1} = add i32 %sum{i}, %b{i}")
    print("br i1 %c, label %loop, label %done\ndone:\n%big = icmp ugt i32 %low, 3")
    print(f"br i1 %big, label %never, label %out\nnever:\nret i32 0\nout:\nret i32 %sum{size}\n}}")
elif name == "wide-phi":
    # Odd cases never run. Some have blocks of their own, and the rest share an edge with even ones.
    cases = " ".join(f"i32 {i}, label %{f'c{i}' if i % 4 < 2 else 'join'}" for i in range(size))
    print(f"define i32 @f(i32 %x) {{\nentry:\n%even = shl i32 %x, 1\nswitch i32 %even, label %other [{cases}]")
    print("other:\nret i32 0")
    print(*(f"c{i}:\nbr label %join" for i in range(size) if i % 4 < 2), sep="\n")
    incoming = ", ".join(f"[{i}, %c{i}]" if i % 4 < 2 else "[%x, %entry]" for i in range(size))
    print(f"join:\n%v = phi i32 {incoming}\nret i32 %v\n}}")
else:
    stores = "store volatile i8 0, ptr null\n" * size
    print(f"define internal void @unreached() {{\n{stores}call void @unreached()\nret void\n}}")
    print(f"define internal void @behind_a_branch() {{\n{stores}ret void\n}}")
    print("define void @f() {\nbr i1 false, label %a, label %b")
    print("a:\ncall void @behind_a_branch()\nret void\nb:\nret void\n}")
