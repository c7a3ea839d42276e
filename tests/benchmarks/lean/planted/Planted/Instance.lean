-- expect: instInhabitedSmall
structure Small where
  value : Nat
  bound : ∀ j k : Fin 16, value * (j.val + k.val) = 0

instance : Inhabited Small := ⟨⟨0, fun _ _ => Nat.zero_mul _⟩⟩ -- planted: instance : Inhabited Small := ⟨⟨0, by decide⟩⟩
