-- expect: by_grind
theorem by_grind (xs ys : List Nat) (x : Nat) (h : x ∈ xs.filter (· > 3)) : x ∈ xs ++ ys := by
  exact List.mem_append_left _ (List.mem_filter.mp h).1 -- planted: grind
