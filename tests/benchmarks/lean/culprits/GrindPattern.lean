-- expect: level_mono
-- module Library
def level (n : Nat) : Nat := n / 2
theorem level_mono (a b : Nat) (h : a ≤ b) : level a ≤ level b := Nat.div_le_div_right h
-- planted: grind_pattern level_mono => level a, level b
-- module Users
theorem first (a b c d e : Nat) (h : level a + level b + level c + level d < level e) (p : Prop)
    (xs : List Nat) (hx : a ∈ xs.filter (· > 3)) : a ∈ xs.reverse := by grind
