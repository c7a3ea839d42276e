-- expect: work
def work (xs : Array Nat) : StateT Nat (ExceptT String IO) Unit := do
  for x in xs do
    modify (· + x) -- planted: for y in xs do for z in xs do try modify (· + x * y + z) catch _ => throw s!"{x} {y} {z}"
