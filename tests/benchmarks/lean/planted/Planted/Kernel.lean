-- expect: checked_by_kernel
theorem checked_by_kernel : (List.range 100).foldl (· + ·) 0 > 0 := by decide +kernel -- planted: theorem checked_by_kernel : (List.range 900).foldl (· + ·) 0 > 0 := by decide +kernel
