-- expect: Turn
-- module Library
inductive Turn : Nat → Prop
  | left (n : Nat) (h : n % 4 = 1) : Turn n
  | right (n : Nat) (h : n % 4 = 3) : Turn n
-- planted: attribute [grind cases] Turn
-- module Users
theorem first (a b c d e : Nat) (p q : Prop) (_ : p ∨ q) (_ : p ∨ ¬q) (_ : ¬p ∨ q) (_ : ¬p ∨ ¬q)
    (_ : Turn a) (_ : Turn b) (_ : Turn c) (_ : Turn d) (_ : Turn e) : False := by grind
