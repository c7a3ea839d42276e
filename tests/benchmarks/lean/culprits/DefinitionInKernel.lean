-- expect: triangle
-- module Library
def triangle (n : Nat) : Nat := n * (n + 1) / 2 -- planted: def triangle (n : Nat) : Nat := (List.range (n + 1)).foldl (· + ·) 0
-- module Users
theorem first : ∀ n : Fin 50, 2 * triangle n.val = n.val * (n.val + 1) := by decide +kernel
