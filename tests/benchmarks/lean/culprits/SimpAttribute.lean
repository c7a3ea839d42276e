-- expect: score_zero
-- module Library
def score (n : Nat) : Nat := 2 * n + 1
@[simp] def countsDown : Nat → Bool | 0 => false | n + 1 => countsDown n
theorem score_zero (n : Nat) (_ : countsDown 90 = true) (h : n = 0) : score n = 1 := by subst h; rfl
-- planted: attribute [simp] score_zero
-- module Users
theorem first (a b : Nat) : score a + score b + 0 = score a + score b := by simp
theorem second (a : Nat) : score (a + 2) * 1 = score (a + 2) := by simp
theorem third (a : Nat) : [score a, score 7].length = 2 ∧ score a ≤ score a := by simp
