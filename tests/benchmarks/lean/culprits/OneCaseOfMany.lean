-- expect: the planted line, case true
-- module Library
def width : Bool → Nat | false => 2 | true => 16
-- module Users
theorem first (wide : Bool) : ∀ a b : Fin (width wide), a.val + b = b + a := by
  have start : 0 ≤ width wide := Nat.zero_le _
  clear start
  cases wide <;> (intro a b; apply Nat.add_comm) -- planted: cases wide <;> decide
