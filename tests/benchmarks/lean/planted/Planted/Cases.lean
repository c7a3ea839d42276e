-- expect: by_cases_on_all
theorem by_cases_on_all (a b c d e f : Bool) : (a && b && c && d && e && f) = (f && (a && b && c && d && e)) := by
  exact Bool.and_comm _ _ -- planted: cases a <;> cases b <;> cases c <;> cases d <;> cases e <;> cases f <;> simp
