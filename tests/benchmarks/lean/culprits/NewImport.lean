-- expect: length_zero
-- module Root
def origin := 0
-- module Basic
-- This chain is the longer one, so the new import leaves the longest build path as it is.
import Planted.Root
-- module Extra
@[simp] def countsDown : Nat → Bool | 0 => false | n + 1 => countsDown n
@[simp] theorem length_zero (xs : List Nat) (_ : countsDown 90 = true) (h : xs = []) : xs.length = 0 := by subst h; rfl
-- module Library
import Planted.Basic
-- planted: import Planted.Extra
-- module Users
theorem first (xs ys : List Nat) : (xs ++ ys).length = xs.length + ys.length := by simp
theorem second (xs : List Nat) : xs.reverse.length = xs.length := by simp
