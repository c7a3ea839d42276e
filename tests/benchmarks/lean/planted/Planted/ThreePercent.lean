-- expect: three_percent
theorem three_percent (xs ys : List Nat) : xs ++ ys = xs ++ ys := by
  iterate 200 (have h : (xs ++ ys).reverse.length = ys.length + xs.length := (by simp); clear h) -- planted: iterate 206 (have h : (xs ++ ys).reverse.length = ys.length + xs.length := (by simp); clear h)
  rfl
