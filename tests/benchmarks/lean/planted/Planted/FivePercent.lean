-- expect: five_percent
theorem five_percent : ∀ a : Fin 40, ∀ b : Fin 20, a.val + b.val = b.val + a.val := by decide -- planted: theorem five_percent : ∀ a : Fin 42, ∀ b : Fin 20, a.val + b.val = b.val + a.val := by decide
