-- expect: finds_instance
class Tagged (n : Nat) : Prop
class Wanted : Prop
instance : Wanted := ⟨⟩
instance [Tagged n] : Tagged (n + 1) := ⟨⟩
instance (priority := low) detour [Tagged 900] : Wanted := ⟨⟩ -- planted: instance (priority := high) detour [Tagged 900] : Wanted := ⟨⟩

theorem finds_instance : Wanted := inferInstance
