-- expect: Hidden.«step 1»
namespace Hidden
private theorem «step 1» (a b c : Nat) (h : a % 7 = 3) : (a + b + c) % 7 = (a + (b + c)) % 7 ∧ a % 7 = 3 := by
  exact ⟨by rw [Nat.add_assoc], h⟩ -- planted: constructor <;> grind
end Hidden
