-- expect: level_step
-- module Library
def level (n : Nat) : Nat := n / 2
theorem level_mono (a b : Nat) (h : a ≤ b) : level a ≤ level b := Nat.div_le_div_right h
-- planted: @[grind =] theorem level_zero : level 0 = 0 := rfl
-- planted: @[grind =] theorem level_step (n : Nat) : level n = level (n + 2) - 1 := by unfold level; omega
-- module Users
theorem first (a b c d e : Nat) (h : level a + level b + level c + level d < level e) (p : Prop)
    (xs : List Nat) (hx : a ∈ xs.filter (· > 3)) : a ∈ xs.reverse := by grind
