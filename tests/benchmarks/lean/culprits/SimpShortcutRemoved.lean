-- expect: climb_eq
-- module Library
def climb : Nat → Nat | 0 => 0 | n + 1 => climb n + 1
@[simp] theorem climb_zero : climb 0 = 0 := rfl
@[simp] theorem climb_succ (n : Nat) : climb (n + 1) = climb n + 1 := rfl
theorem climb_self (n : Nat) : climb n = n := by induction n <;> simp [*]
@[simp high] theorem climb_eq (n : Nat) : climb n = n := climb_self n -- planted: theorem climb_eq (n : Nat) : climb n = n := climb_self n
-- module Users
set_option maxRecDepth 4000
theorem first : climb 300 = 300 := by simp
theorem second : climb 200 + 1 = 201 := by simp
