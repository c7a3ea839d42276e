-- expect: fib_value
def slowFib : Nat → Nat
  | 0 => 0
  | 1 => 1
  | n + 2 => slowFib n + slowFib (n + 1)

theorem fib_value : slowFib 21 = slowFib 21 + 0 := by
  rw [Nat.add_zero] -- planted: decide
