-- expect: countDown
def countDown (n : Nat) : Nat := match n with
  | 0 => 0
  | k + 1 => countDown k + 1
termination_by structural n -- planted: termination_by (n / 3, n % 3) decreasing_by all_goals (simp [Prod.lex_def]; omega)
