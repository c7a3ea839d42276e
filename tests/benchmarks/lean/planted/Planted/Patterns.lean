-- expect: classify
def classify : Nat → Nat → Nat → Nat
  | 0, 0, _ => 1 -- planted: | 0, 0, _ => 1 | 1, _, 2 => 2 | _, 3, 4 => 3 | n + 5, _, 0 => n | _, n + 6, 1 => n | 2, _, n + 7 => n
  | _, _, _ => 0
