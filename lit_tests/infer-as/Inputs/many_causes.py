"""Prints a kernel in which `takeN` holds back N accesses, and which calls each `setN` with two spaces."""

CAUSES, HELPERS = range(1, 31), range(8)

print('target triple = "nvptx64-nvidia-cuda"\n@tile = addrspace(3) global i32 poison')
for cause in CAUSES:
    print(f"declare ptr @take{cause}()")
for helper in HELPERS:
    print(f"define internal void @set{helper}(ptr %p) {{\n  store i32 0, ptr %p\n  ret void\n}}")
print("define ptx_kernel void @k(ptr %out) {")
for cause in CAUSES:
    print(f"  %p{cause} = call ptr @take{cause}()" + f"\n  store i32 0, ptr %p{cause}" * cause)
for helper in HELPERS:
    print(f"  call void @set{helper}(ptr %out)")
    print(f"  call void @set{helper}(ptr addrspacecast (ptr addrspace(3) @tile to ptr))")
print("  ret void\n}")
