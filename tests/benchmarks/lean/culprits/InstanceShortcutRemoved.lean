-- expect: shortcut
-- module Library
class Layered (n : Nat) : Prop
instance ground : Layered 0 := ⟨⟩
instance stack [Layered n] : Layered (n + 1) := ⟨⟩
instance shortcut : Layered 100 := ⟨⟩ -- planted:
-- module Users
theorem first : Layered 100 := inferInstance
theorem second : Layered 101 := inferInstance
theorem third : Layered 102 := inferInstance
