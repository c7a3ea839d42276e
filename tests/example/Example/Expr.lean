/-! Arithmetic expressions in one variable. -/

inductive Expr where
  | const (n : Nat)
  | var
  | add (a b : Expr)
  | mul (a b : Expr)

namespace Expr

def eval (x : Nat) : Expr → Nat
  | const n => n
  | var => x
  | add a b => a.eval x + b.eval x
  | mul a b => a.eval x * b.eval x

theorem eval_mono {x y : Nat} (h : x ≤ y) (e : Expr) : e.eval x ≤ e.eval y := by
  induction e with
  | const n => exact Nat.le_refl n
  | var => exact h
  | add a b iha ihb => exact Nat.add_le_add iha ihb
  | mul a b iha ihb => exact Nat.mul_le_mul iha ihb

end Expr
