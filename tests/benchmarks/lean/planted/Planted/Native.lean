-- expect: runs_natively
def churn : Nat → Nat → Nat
  | 0, x => x
  | n + 1, x => churn n ((x * 31 + 7) % 1009)

theorem runs_natively : churn 1000 1 < 1009 := by native_decide -- planted: theorem runs_natively : churn 3000000 1 < 1009 := by native_decide
