-- expect: usableOfLayers
-- module Library
class Layered (n : Nat) : Prop
class Usable (α : Type) : Prop
instance stack [Layered n] : Layered (n + 1) := ⟨⟩
instance usableNat : Usable Nat := ⟨⟩
instance (priority := low) usableOfLayers [Layered 800] : Usable α := ⟨⟩ -- planted: instance (priority := high) usableOfLayers [Layered 800] : Usable α := ⟨⟩
-- module Users
theorem first : Usable Nat := inferInstance
