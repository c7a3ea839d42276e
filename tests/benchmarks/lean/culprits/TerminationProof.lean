-- expect: the planted line
-- module Library
def origin := 0
-- module Users
def halvings (n : Nat) : Nat := if h : n < 2 then origin else halvings (n / 2) + 1
termination_by n
decreasing_by
  have positive : 0 < n := by omega
  have spare : ∀ a b : Fin 14, a.val + b = b + a := fun a b => Nat.add_comm a b -- planted: have spare : ∀ a b : Fin 14, a.val + b = b + a := by decide
  exact Nat.div_lt_self positive (by decide)
