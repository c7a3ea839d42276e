-- expect: two_percent
theorem two_percent (a b : Nat) : a + b = b + a := by
  iterate 200 (have h : a + 2 * b < 3 * a + 2 * b + 1 := (by omega); clear h) -- planted: iterate 205 (have h : a + 2 * b < 3 * a + 2 * b + 1 := (by omega); clear h)
  omega
