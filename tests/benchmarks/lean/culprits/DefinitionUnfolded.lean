-- expect: isEven
-- module Library
def isEven (n : Nat) : Bool := n % 2 == 0 -- planted: def isEven (n : Nat) : Bool := (List.range n).foldl (fun even _ => !even) true
-- module Users
theorem first : ∀ n : Fin 14, isEven (2 * n.val) = true := by decide
